"""Map a sentence's edit to source offsets without moving line breaks or markup."""

import re
from dataclasses import replace

from rapidfuzz.distance import Postfix, Prefix

from gecfix.edits.detokenize import tokenize
from gecfix.edits.edit import Edit
from gecfix.edits.words import HAN_CHARACTER
from gecfix.markup.prose import MappedText

MAX_EQUIVALENT_EDITS = 40  # bounds the work on a long run of repeated words
# Between two words: a space, or a line wrap in a quote, a comment or a notebook's JSON.
_SEPARATOR = re.compile(r"[\s>~]+|&nbsp;|[ \t]*+[\r\n][\s#/*!]*+| *+\\n(?:\",\s*+\")?[ >]*+")


def map_edit_to_source(source: str, mapped_text: MappedText, edit: Edit) -> Edit | None:
    """Return `edit` in source offsets, or None if it would change markup.

    Args:
        source: The document.
        mapped_text: A sentence of `source`.
        edit: An edit with offsets in `mapped_text`.
    """
    if edit.start == edit.end:
        offset = _find_insertion_offset(mapped_text, edit)
        return None if offset is None else replace(edit, start=offset, end=offset)
    for variant in _find_equivalent_edits(mapped_text.text, edit):
        if _is_replaceable(source, mapped_text, variant.start, variant.end):
            return replace(
                variant,
                start=mapped_text.starts[variant.start],
                end=mapped_text.ends[variant.end - 1],
            )
    return _map_word_by_word(source, mapped_text, edit) or _map_minimal_edit(
        source, mapped_text, edit
    )


def get_source_span(mapped_text: MappedText, edit: Edit) -> tuple[int, int]:
    """Return the source span of the non-empty range of `mapped_text` that `edit` replaces."""
    return mapped_text.starts[edit.start], mapped_text.ends[edit.end - 1]


def _find_insertion_offset(mapped_text: MappedText, edit: Edit) -> int | None:
    """Return a source offset outside any emphasis or link that starts or ends at `edit`."""
    offset, text = edit.start, mapped_text.text
    is_inside_word = 0 < offset < len(text) and text[offset - 1 : offset + 1].isalpha()
    if is_inside_word and not any(mapped_text.editable[offset - 1 : offset + 1]):
        return None
    if offset == 0 or (
        offset < len(text) and text[offset - 1] != " " and not text[offset].isalnum()
    ):
        return mapped_text.starts[offset]
    return mapped_text.ends[offset - 1]


def _find_equivalent_edits(text: str, edit: Edit) -> list[Edit]:
    """Return `edit` and each shifted deletion that gives the same text."""
    variants = [edit]
    for step in (-1, 1) if not edit.replacement else ():
        start, end = edit.start, edit.end
        while (
            start + step >= 0 and end + step <= len(text) and len(variants) < MAX_EQUIVALENT_EDITS
        ):
            if text[start - (step < 0)] != text[end - (step < 0)]:
                break
            start, end = start + step, end + step
            neighbours = text[start - 1 : start] + text[end : end + 1]
            if not text[start].isascii() or (
                " " in (text[start], text[end - 1]) and " " in neighbours
            ):
                variants.append(replace(edit, start=start, end=end))
    return variants


def _is_replaceable(source: str, mapped_text: MappedText, start: int, end: int) -> bool:
    """Return whether the range is editable, and contiguous on one line of `source`."""
    return (
        all(mapped_text.editable[start:end])
        and mapped_text.starts[start + 1 : end] == mapped_text.ends[start : end - 1]
        and not re.search("[\r\n]", source[mapped_text.starts[start] : mapped_text.ends[end - 1]])
    )


def _map_word_by_word(source: str, mapped_text: MappedText, edit: Edit) -> Edit | None:
    """Map an edit that keeps the word count, preserving the separators in `source`."""
    words = list(re.compile("[^ ]+").finditer(mapped_text.text, edit.start, edit.end))
    new_words = edit.replacement.split(" ")
    if (
        len(words) != len(new_words)
        or mapped_text.text[edit.start : edit.end].count(" ") != len(words) - 1
    ):
        return None
    gaps = [
        source[mapped_text.ends[a.end() - 1] : mapped_text.starts[b.start()]]
        for a, b in zip(words, words[1:])
    ]
    is_replaceable = all(_is_replaceable(source, mapped_text, *word.span()) for word in words)
    if not (is_replaceable and all(map(_SEPARATOR.fullmatch, gaps))):
        return None
    start, end = get_source_span(mapped_text, edit)
    joined = "".join(word + gap for word, gap in zip(new_words, [*gaps, ""], strict=True))
    return replace(edit, start=start, end=end, replacement=joined)


def _map_minimal_edit(source: str, mapped_text: MappedText, edit: Edit) -> Edit | None:
    """Map only the characters that differ, for a word that contains an entity."""
    original, replacement = mapped_text.text[edit.start : edit.end], edit.replacement
    prefix_length = Prefix.similarity(original, replacement)
    suffix_length = Postfix.similarity(original[prefix_length:], replacement[prefix_length:])
    if not (prefix_length or suffix_length) or not any(mapped_text.editable[edit.start : edit.end]):
        return None
    minimal_edit = replace(
        edit,
        start=edit.start + prefix_length,
        end=edit.end - suffix_length,
        replacement=replacement[prefix_length : len(replacement) - suffix_length],
    )
    return map_edit_to_source(source, mapped_text, minimal_edit)


def map_edit_to_tokens(source: str, mapped_text: MappedText, edit: Edit) -> Edit:
    """Like `map_edit_to_source`, for a `source` with spaces around punctuation and clitics."""
    text = mapped_text.text
    start = mapped_text.ends[edit.start - 1] if edit.start else mapped_text.starts[0]
    end = mapped_text.starts[edit.end] if edit.end < len(text) else mapped_text.ends[-1]
    while start > 0 and source[start - 1] == " ":
        start -= 1
    while source[end : end + 1] == " ":
        end += 1
    new_text = edit.replacement
    tokens = list(new_text) if HAN_CHARACTER.search(new_text) else tokenize(new_text)
    has_left_token, has_right_token = (
        start > 0 and source[start - 1] not in "\r\n",
        source[end : end + 1] not in "\r\n",
    )
    replacement = " ".join([""] * has_left_token + tokens + [""] * has_right_token)
    while start < end and replacement[:1] == source[start] == " ":
        start, replacement = start + 1, replacement[1:]
    while start < end and replacement[-1:] == source[end - 1] == " ":
        end, replacement = end - 1, replacement[:-1]
    return replace(edit, start=start, end=end, replacement=replacement)
