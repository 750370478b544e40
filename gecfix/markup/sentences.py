"""Split blocks of prose into sentences that keep their source offsets."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import sentencex

from gecfix.edits.words import HAN, PLACEHOLDER
from gecfix.markup.non_prose import NON_PROSE
from gecfix.markup.prose import Block, MappedText

MIN_WRAPPED_FILL = 0.6  # a wrapped line has at least this fraction of the longest line's length
MIN_WRAP_COLUMNS = 40  # the smallest wrap width that is assumed
MAX_WRAP_COLUMNS = 200  # a longer line is an unwrapped paragraph

_WHITESPACE = re.compile(r"\s{2,}|[^\S ]")
_INVISIBLE_OR_DECOMPOSED = re.compile(r"[\u00ad\u200b\u2060\ufeff]|[^\W\d][\u0300-\u036f]+")
_WIDE = re.compile(f"[{HAN}\u3000-\u303f\uff00-\uffef]")
_PHP = re.compile(r"(?<!`)<\?(?:php\b|=).*?(?:\?>|\Z)", re.DOTALL | re.IGNORECASE)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
# The splitter gets chunks of bounded length, which keeps a huge paragraph linear.
_CHUNK = re.compile(
    r"[^\n]{1,5000}(?:(?=\n)|$)|[^\n]{1,5000}(?:[.?!] (?=[A-Z])|[。？！])"
    r"|[^\n]{1,5000} |[^\n]{1,5000}"
)
_INCOMPLETE_LINE_END = re.compile(
    r"(?:\b(?:an?|the|of|in|on|to|for|with|by|and|or|that|is|as|at|from)|[，、])\s*$"
)


@dataclass(slots=True)
class Sentence:
    """A sentence with normalized whitespace and placeholders, and the block that contains it."""

    mapped_text: MappedText
    block: Block


def split_sentences(block: Block) -> Iterator[Sentence]:
    """Yield the sentences of `block`, in order."""
    mapped_text = block.mapped_text
    if not mapped_text.text.isascii():
        mapped_text = mapped_text.substitute(_INVISIBLE_OR_DECOMPOSED, _compose_character)
    wrap_width = max(map(len, mapped_text.text.split("\n")))
    mapped_text = mapped_text.substitute(
        _WHITESPACE, partial(_collapse_whitespace, wrap_width=wrap_width)
    )
    if "<?" in mapped_text.text:
        mapped_text = mapped_text.substitute(_PHP, lambda _: PLACEHOLDER)
    mapped_text = mapped_text.substitute(NON_PROSE, lambda _: PLACEHOLDER)
    for chunk in _CHUNK.finditer(mapped_text.text):
        start = chunk.start()
        for end in _find_sentence_ends(chunk[0]):
            text = mapped_text.text[start : chunk.start() + end]
            if text.strip():
                text_start = start + len(text) - len(text.lstrip())
                yield Sentence(mapped_text[text_start : start + len(text.rstrip())], block)
            start += len(text)


def _compose_character(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", match[0])[0] if len(match[0]) > 1 else ""


def _collapse_whitespace(match: re.Match[str], wrap_width: int) -> str:
    """Return a space, nothing for a wrap between Han characters, or LF for an intended break."""
    text, start, end = match.string, match.start(), match.end()
    if "\n" not in match[0] or not start or end == len(text):
        return " "
    line = text[text.rfind("\n", 0, start) + 1 : start]
    is_wide = bool(_WIDE.match(text[start - 1]) and _WIDE.match(text[end]))
    character_width = 2 if is_wide else 1
    is_unwrapped = (
        len(line) < MIN_WRAPPED_FILL * max(wrap_width, MIN_WRAP_COLUMNS / character_width)
        or len(line) * character_width > MAX_WRAP_COLUMNS
    )
    may_start_sentence = text[end].isupper() or is_wide
    if _BLANK_LINE.search(match[0]) or (
        is_unwrapped and may_start_sentence and not _INCOMPLETE_LINE_END.search(line[-8:])
    ):
        return "\n"
    return "" if is_wide else " "


def _find_sentence_ends(text: str) -> Iterator[int]:
    for boundary in sentencex.get_sentence_boundaries("en", text):
        end = boundary["end_index"]
        before, after = text[:end].rstrip()[-1:], text[end : end + 8].lstrip()
        # Reject the boundaries that sentencex reports in Foo.Bar and after unknown abbreviations.
        has_space = text[end - 1 : end + 1].strip() != text[end - 1 : end + 1]
        if after and (not before.isascii() or (has_space and not after[0].islower())):
            yield end
    yield len(text)
