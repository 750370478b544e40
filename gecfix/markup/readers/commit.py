"""Git commit messages, as the `commit-msg` hook receives them."""

import re

from gecfix.markup.prose import MappedText, Prose, Span
from gecfix.markup.readers.text import read_text

_LINE = re.compile(r"^[^\r\n]*", re.MULTILINE)
# Git discards this line and the diff below it.
_SCISSORS = re.compile(r"^\S+ -{24} >8 -{24}\r?$", re.MULTILINE)
_COMMENT_PREFIXES = ("#", ";")  # the default of core.commentChar, and its usual replacement
_GENERATED_SUBJECT = re.compile(r"Merge |Revert \"|Reapply \"|(?:fixup|squash|amend)! ")
_SUBJECT_PREFIX = re.compile(r"(?:\[[^\]]*+\] *+|[^\s:(]++(?:\([^()]*+\)!?)?: ++)*+")
_TRAILER = re.compile(
    r"(?:[A-Za-z]++(?:-[A-Za-z]++)++|(?i:fixes|closes|resolves|refs?|cc|link|bug|issue|see))"
    r"(?:: | #)|\(cherry picked from "
)


def read_commit(prose: Prose) -> None:
    """Add the subject and the body of a commit message to `prose`."""
    source = prose.text
    scissors = _SCISSORS.search(source)
    lines: list[Span] = []
    for line in _LINE.finditer(source, 0, scissors.start() if scissors else len(source)):
        if line[0].startswith(_COMMENT_PREFIXES):
            prose.add_comment(*line.span())
        elif lines or line[0].strip():
            lines.append(line.span())
    if not lines:
        return
    (start, end), *body = lines
    if not _GENERATED_SUBJECT.match(source, start):
        prefix = _SUBJECT_PREFIX.match(source, start, end)
        prose.start_block("heading")
        prose.add_text(prefix.end() if prefix else start, end)
    prose.add_embedded(MappedText.from_lines(source, _remove_trailers(source, body)), read_text)


def _remove_trailers(source: str, lines: list[Span]) -> list[Span]:
    """Return `lines` without each paragraph's lines from its first trailer on."""
    kept, is_trailer = [], False
    for start, end in lines:
        is_blank = not source[start:end].strip()
        is_trailer = not is_blank and (is_trailer or bool(_TRAILER.match(source, start, end)))
        if not is_trailer:
            kept.append((start, end))
    return kept
