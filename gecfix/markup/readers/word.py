"""The text that `gecfix.word` extracts from a Word file: one line for each paragraph.

A line has the paragraph's text, a suffix for its role, and the directives of its Word comments.
The suffixes are spaces, so that columns count only text and a report shows no markup.
"""

import re
from collections.abc import Iterable

from gecfix.edits.words import PLACEHOLDER
from gecfix.markup.prose import Comment, Prose, Role
from gecfix.markup.readers.lines import LINE

LINE_BREAK = "↵"
NON_BREAKING_HYPHEN = "\u2011"

_SUFFIX_BY_ROLE: dict[Role, str] = {"heading": "\u2002", "item": "\u2003", "cell": "\u2004"}
_ROLE_BY_SUFFIX = {suffix: role for role, suffix in _SUFFIX_BY_ROLE.items()}
_DIRECTIVE_SEPARATOR = "\u2005"
_RESERVED_TO_SPACE = str.maketrans(dict.fromkeys([*_ROLE_BY_SUFFIX, *"\u2005\r\n"], " "))
_RENDERED_SYMBOLS = {LINE_BREAK: "\n", NON_BREAKING_HYPHEN: "-", PLACEHOLDER: PLACEHOLDER}
_SYMBOL = re.compile("|".join(_RENDERED_SYMBOLS))
_COLUMN = re.compile(r"[^\t]+")
_TWO_LETTERS = re.compile(r"[^\W\d]{2}")


def format_line(text: str, role: Role, directives: Iterable[str]) -> str:
    """Return the line for a paragraph with `text`, `role` and the comment texts `directives`."""
    line = text.translate(_RESERVED_TO_SPACE) + _SUFFIX_BY_ROLE.get(role, "")
    return _DIRECTIVE_SEPARATOR.join([line, *(" ".join(d.split()) for d in directives)]) + "\n"


def read_word(prose: Prose) -> None:
    """Add the paragraphs and directives of the lines from `format_line` to `prose`."""
    for line in LINE.finditer(prose.text):
        text, *directives = line[0].split(_DIRECTIVE_SEPARATOR)
        start = line.start()
        for directive in directives:  # each takes effect from the start of its paragraph
            offset = max(start - 1, 0) if re.match(r"gecfix: ?on\b", directive) else start
            prose.comments.append(Comment(offset, offset, directive))
        role = _ROLE_BY_SUFFIX.get(text[-1:], "paragraph")
        columns = list(_COLUMN.finditer(prose.text, start, start + len(text.rstrip())))
        # A tab after a label, such as "1.", does not make a table row.
        if sum(bool(_TWO_LETTERS.search(column[0])) for column in columns) > 1:
            role = "cell"
        for column in columns:
            prose.start_block(role)
            _add_column(prose, *column.span())


def _add_column(prose: Prose, start: int, end: int) -> None:
    for symbol in _SYMBOL.finditer(prose.text, start, end):
        prose.add_text(start, symbol.start())
        prose.add_symbol(*symbol.span(), _RENDERED_SYMBOLS[symbol[0]])
        start = symbol.end()
    prose.add_text(start, end)
