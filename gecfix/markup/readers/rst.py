"""reStructuredText's blocks. Only directives known to hold prose are entered."""

import re
from typing import NamedTuple

from gecfix.markup.prose import Prose, Role, Span
from gecfix.markup.readers.rst_inline import find_referenced_labels, read_inline
from gecfix.markup.readers.rst_tables import GRID_BORDER, SIMPLE_BORDER, find_cells

_LINE = re.compile(r"([ \t]*+)([^\r\n]*)(?:\r\n?|\n|\Z)")
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1+$")
_MARKER = re.compile(
    r"(?:[-*+•|]|\(?(?:\d+|#|[a-zA-Z]|[ivx]+)[.)]|:[^:`\s][^:`]*:|\.\. \[[^\]\s]+\])(?: +|$)"
)
_DIRECTIVE = re.compile(r"\.\. +([\w:+-]+?) ?::(?: +|$)")
_OPTION = re.compile(r":[\w -]+:(?: |$)")
_COMMAND_OPTION = re.compile(r"--?\w\S*(?:,? \S+)*?  +")
_HEADER = re.compile(r"[A-Z][\w-]*: ")
# The body of these directives starts on the line of their name.
_ADMONITIONS = frozenset(
    "note warning tip hint important caution attention danger error seealso todo".split()
)
_PROSE_BODIES = frozenset(
    "admonition topic sidebar figure table list-table versionadded versionchanged versionremoved "
    "deprecated only container epigraph highlights pull-quote compound glossary hlist tab tabs "
    "tab-set tab-item group-tab dropdown card grid grid-item-card best-practice screencast "
    "function class method attribute data exception module property decorator option describe "
    "envvar confval member type macro".split()
)


class _Line(NamedTuple):
    start: int
    end: int
    indent: int
    text: str

    def remove_prefix(self, length: int) -> _Line:
        return _Line(self.start + length, self.end, self.indent + length, self.text[length:])


def read_rst(prose: Prose) -> None:
    """Add the blocks and comments of a reStructuredText document to `prose`."""
    _Reader(prose).read()


class _Reader:
    def __init__(self, prose: Prose) -> None:
        self.prose, self.labels = prose, find_referenced_labels(prose.text)
        self.lines = [
            _Line(
                m.start(2), m.start(2) + len(m[2].rstrip()), len(m[1].expandtabs()), m[2].rstrip()
            )
            for m in _LINE.finditer(prose.text)
        ]
        self.lines += [_Line(len(prose.text), len(prose.text), 0, "")] * 2

    def read(self) -> None:
        index = 0
        if _HEADER.match(self.lines[0].text) and _HEADER.match(self.lines[1].text):  # as in a PEP
            index = self._find_blank_line(0)
        while index < len(self.lines) - 2:
            index = self._read_block(index) if self.lines[index].text else index + 1

    def _read_block(self, index: int) -> int:
        """Read the block at line `index`, and return the index of the line after it."""
        line, role = self.lines[index], "paragraph"
        while marker := _MARKER.match(self.prose.text, line.start, line.end):
            line = _Line(marker.end(), line.end, line.indent + len(marker[0]), "")
            role = "item"
        line = line._replace(text=self.prose.text[line.start : line.end])
        if option := _COMMAND_OPTION.match(line.text[:200]):
            line, role = line.remove_prefix(option.end()), "item"
        text, next_line = line.text, self.lines[index + 1]
        if text.startswith((".. ", "__ ")) or text == "..":
            return self._read_explicit_markup(index, line)
        if text.startswith(">>>"):
            return self._find_blank_line(index)
        if GRID_BORDER.match(text) or SIMPLE_BORDER.match(text):
            return self._read_table(index)
        if not text or (_ADORNMENT.match(text) and text != "::"):
            return index + 1
        if (
            _ADORNMENT.match(next_line.text)
            and len(next_line.text) >= min(len(text), 4)
            and next_line.text != "::"
        ):
            self._add_block(
                [(line.start, line.end)], "heading", defines_anchor=True, is_aligned=True
            )
            return index + 2
        return self._read_paragraph(index, line, "item" if role == "item" else "paragraph")

    def _read_paragraph(self, index: int, first: _Line, role: Role) -> int:
        spans, margin = [(first.start, first.end)], self.lines[index].indent
        index += 1
        # The body of a field or an admonition need not line up with its first word.
        indent = first.indent
        second = self.lines[index]
        if second.text and margin < second.indent < indent and not _MARKER.match(second.text):
            indent = second.indent
        while self.lines[index].text and self.lines[index].indent == indent:
            spans.append(self.lines[index][:2])
            index += 1
        start, end = spans[-1]
        introduces_literal = self.prose.text.endswith("::", start, end)
        if introduces_literal:
            spans[-1] = start, end - 2
        is_term = bool(self.lines[index].text) and self.lines[index].indent > indent
        self._add_block(spans, "heading" if is_term and len(spans) == 1 else role)
        if not introduces_literal:
            return index
        self.prose.add_symbol(end - 2, end, ":")
        body = self._find_text_line(index)
        if (
            self.lines[body].indent == indent and self.lines[body].text[:1] in ">$%"
        ):  # a quoted literal
            return self._find_blank_line(body)
        if len(spans) == 1 and margin < self.lines[body].indent < indent:
            indent = margin  # under a field or an admonition, less indented than its first word
        return self._skip_indented_lines(index, indent)

    def _read_explicit_markup(self, index: int, line: _Line) -> int:
        directive = _DIRECTIVE.match(line.text)
        name = directive[1].rpartition(":")[2].lower() if directive else ""
        if not directive:
            self.prose.add_comment(line.start, line.end)
        elif name in _ADMONITIONS and directive.end() < len(line.text):
            return self._read_paragraph(index, line.remove_prefix(directive.end()), "paragraph")
        elif name in _ADMONITIONS and not _OPTION.match(self.lines[index + 1].text):
            return index + 1
        elif name in _ADMONITIONS | _PROSE_BODIES:
            index += 1
            while (
                self.lines[index].text and self.lines[index].indent > line.indent
            ):  # arguments, options
                index += 1
            return index
        if line.text == ".." and not self.lines[index + 1].text:
            return index + 1
        return self._skip_indented_lines(index + 1, line.indent)

    def _read_table(self, index: int) -> int:
        is_grid, end = self.lines[index].text.endswith("+"), self._find_blank_line(index)
        while (
            not is_grid
            and end < len(self.lines) - 2
            and not SIMPLE_BORDER.match(self.lines[end - 1].text)
        ):
            end = self._find_blank_line(end + 1)
        for cell in find_cells(
            self.prose.text, [line[:2] for line in self.lines[index:end]], is_grid
        ):
            self._add_block(cell, "cell", is_aligned=True)
        return end

    def _add_block(
        self, spans: list[Span], role: Role, defines_anchor: bool = False, is_aligned: bool = False
    ) -> None:
        self.prose.start_block(role, defines_anchor, is_aligned)
        read_inline(self.prose, spans, self.labels)

    def _find_blank_line(self, index: int) -> int:
        while self.lines[index].text:
            index += 1
        return index

    def _find_text_line(self, index: int) -> int:
        while index < len(self.lines) - 2 and not self.lines[index].text:
            index += 1
        return index

    def _skip_indented_lines(self, index: int, indent: int) -> int:
        while index < len(self.lines) - 2 and (
            not self.lines[index].text or self.lines[index].indent > indent
        ):
            index += 1
        return index
