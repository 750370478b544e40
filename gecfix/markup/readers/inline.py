"""Add a paragraph whose inline markup a regular expression describes."""

import re
from collections.abc import Sequence

from gecfix.edits.words import PLACEHOLDER
from gecfix.markup.masking import INVISIBLE
from gecfix.markup.prose import Prose, Span

MAX_INLINE_DEPTH = 8  # deeper inline markup becomes a placeholder


def mask_inline_markup(text: str, pattern: re.Pattern[str], depth: int = 0) -> str:
    """Return `text` with its inline markup masked for `Prose.add_masked_text`.

    Args:
        text: One paragraph.
        pattern: Matches inline markup. A group whose name starts with "text" is the visible
            prose in a match, and must be the last group to close. A match without one becomes
            a placeholder.
        depth: The number of enclosing matches.
    """

    def mask_match(match: re.Match[str]) -> str:
        group = match.lastgroup or ""
        if not group.startswith("text") or depth == MAX_INLINE_DEPTH:
            return PLACEHOLDER * len(match[0])
        prefix = INVISIBLE * (match.start(group) - match.start())
        content = mask_inline_markup(match[group], pattern, depth + 1)
        return (prefix + content).ljust(len(match[0]), INVISIBLE)

    return pattern.sub(mask_match, text)


def join_lines(source: str, lines: Sequence[Span]) -> str:
    """Return the spans `lines` of `source`, separated by line feeds."""
    return "\n".join(source[start:end] for start, end in lines)


def add_masked_lines(prose: Prose, lines: Sequence[Span], masked_text: str) -> None:
    """Add `masked_text`, a masked result of `join_lines` for `lines`, to `prose`."""
    offset = 0
    for index, (start, end) in enumerate(lines):
        if index and masked_text[offset - 1] == "\n":
            prose.add_symbol(lines[index - 1][1], start, "\n")
        line = masked_text[offset : offset + end - start]
        if index and masked_text[offset - 1] == PLACEHOLDER:  # it continues from the last line
            line = line.lstrip(PLACEHOLDER).rjust(len(line), INVISIBLE)
        prose.add_masked_text(start, line)
        offset += end - start + 1
