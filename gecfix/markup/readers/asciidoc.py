"""AsciiDoc's blocks. A block with an unknown style is treated as code."""

import re
from collections.abc import Iterator, Sequence

from gecfix.markup.prose import Prose, Role, Span
from gecfix.markup.readers.asciidoc_inline import add_inline_block

MAX_ATTRIBUTES_LENGTH = 1000  # of the earlier attribute lines that are kept for one block

_VERBATIM_DELIMITER = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|[,:!]={3,}|(?P<fence>```)[^`]*")
_CONTAINER_DELIMITER = re.compile(r"={4,}|\*{4,}|_{4,}|--")
_THEMATIC_BREAK = re.compile(r" {0,3}([-*_'<])( *)\1\2\1")
_TABLE_DELIMITER = re.compile(r"\|={3,}")
_BLOCK_ATTRIBUTES = re.compile(r"\[(?:\[.*\]|(?P<style>[\w-]*+(?!=))?[^\[\]]*+)\]")
_ATTRIBUTE_ENTRY = re.compile(r":!?\w[^:]*+:(?:\s|$)")
_BLOCK_MACRO = re.compile(r"[a-z][\w-]*+::(?:\S[^\[]*+)?\[.*\]")
_SECTION_TITLE = re.compile(r"(?P<level>[=#]{1,6})[ \t]++(?P<text>.+?)(?: [=#]{1,6})?")
_UNDERLINE = re.compile(r"([-=~^+])\1+")
_BLOCK_TITLE = re.compile(r"\.[^\s.]")
_LIST_MARKER = re.compile(
    r"[ \t]*+(?:[-•]|\*{1,5}|\.{1,5}|\d+\.|[a-zA-Z]\.|[ivxIVX]+\)|<(?:\d+|\.)>)"
    r"[ \t]+(?:\[[ x*]\] )?"
)
_DESCRIPTION_TERM = re.compile(r"[ \t]*+(?P<term>.{1,200}?)(?:::{1,3}|;;)(?:[ \t]+|$)")
_PARAGRAPH_LABEL = re.compile(r"(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION):[ \t]+|> ")
_VERBATIM_STYLE = re.compile(r"\[(?:source|listing|literal|verse|pass|comment)\b")
_PROSE_STYLES = frozenset(
    "NOTE TIP IMPORTANT WARNING CAUTION quote example sidebar abstract partintro normal open "
    "discrete float tabs".split()
)
_CELL_SEPARATOR = re.compile(
    r"(?:(?<!\S)(?P<span>[\d.]{1,7}[+*])?[<^>]?(?:\.[<^>])?(?P<style>[adehlms])?)?(?<!\\)\|"
)
_COLUMNS = re.compile(r"cols=(?:\"([^\"]*)\"|([^,\]]*))")
_COLUMN = re.compile(r"\s*(?:(\d{1,2})\*)?[^a-z]*([a-z]?)")


def read_asciidoc(prose: Prose) -> None:
    """Add the blocks and comments of an AsciiDoc document to `prose`."""
    _Reader(prose, _split_lines(prose.text, 0, len(prose.text)), "paragraph").read()


def _split_lines(source: str, start: int, end: int) -> list[Span]:
    """Return the spans of the lines from `start` to `end`, without trailing whitespace."""
    spans = []
    for line in source[start:end].split("\n"):
        spans.append((start, start + len(line.rstrip())))
        start += len(line) + 1
    return spans


class _Reader:
    """Reads the `spans` of a document or a table cell, in which a paragraph has `role`."""

    def __init__(self, prose: Prose, spans: Sequence[Span], role: Role) -> None:
        self.prose, self.spans, self.role = prose, spans, role
        self.lines = [*(prose.text[start:end] for start, end in spans), ""]
        self.attributes = self.style = ""  # of the next block
        self.expects_description = False  # the last block was a term without a description

    def read(self) -> None:
        index = 0
        if self.lines[0] == "---" and "---" in self.lines[1:]:  # front matter
            index = self.lines.index("---", 1) + 1
        while index < len(self.spans):
            index = self._read_metadata(index) or self._read_block(index)

    def _read_metadata(self, index: int) -> int | None:
        """Read a line that precedes a block, and return the next index; or return None."""
        line, (start, end) = self.lines[index], self.spans[index]
        if _is_comment(line):
            self.prose.add_comment(start, end)
        elif match := _BLOCK_ATTRIBUTES.fullmatch(line):
            self.attributes = self.attributes[-MAX_ATTRIBUTES_LENGTH:] + line
            self.style = match["style"] or self.style
        elif _ATTRIBUTE_ENTRY.match(line):
            while self.lines[index].endswith((" \\", " +")):
                index += 1
        elif _BLOCK_TITLE.match(line):
            add_inline_block(self.prose, [(start + 1, end)], "heading")
        elif line and not line.startswith(("ifdef::", "ifndef::", "ifeval::", "endif::")):
            return None
        return index + 1

    def _read_block(self, index: int) -> int:
        """Read the block at line `index`, and return the index of the line after it."""
        line, (start, end) = self.lines[index], self.spans[index]
        attributes, is_prose = self.attributes, not self.style or self.style in _PROSE_STYLES
        expects_description = self.expects_description
        self.attributes, self.style, self.expects_description = "", "", False
        if verbatim := _VERBATIM_DELIMITER.fullmatch(line):
            return self._find_line(verbatim["fence"] or line, index + 1) + 1
        if _CONTAINER_DELIMITER.fullmatch(line):
            return index + 1 if is_prose else self._find_line(line, index + 1) + 1
        if _TABLE_DELIMITER.fullmatch(line):
            last_index = self._find_line(line, index + 1)
            self._read_table(end, self.spans[last_index - 1][1], attributes)
            return last_index + 1
        if line == "+" or _THEMATIC_BREAK.fullmatch(line) or _BLOCK_MACRO.fullmatch(line):
            return index + 1
        if next_index := self._read_section_title(index, "[[" in attributes or "#" in attributes):
            return next_index
        if not is_prose and _VERBATIM_STYLE.search(attributes):
            return self._find_line("", index)
        if marker := _LIST_MARKER.match(line):
            return self._read_paragraph(index, start + marker.end(), "item")
        if (term := _DESCRIPTION_TERM.match(line)) and term["term"].count("`") % 2 == 0:
            self.expects_description = term.end() == len(line)
            if self.expects_description:
                return index + 1
            return self._read_paragraph(index, start + term.end(), "item")
        if expects_description:
            return self._read_paragraph(index, end - len(line.lstrip()), "item")
        if line[0].isspace() or not is_prose:
            index += 1
            while not self._interrupts_paragraph(index):
                index += 1
            return index
        label = _PARAGRAPH_LABEL.match(line)
        return self._read_paragraph(index, start + (label.end() if label else 0), self.role)

    def _read_section_title(self, index: int, has_identifier: bool) -> int | None:
        line, (start, end) = self.lines[index], self.spans[index]
        next_line = self.lines[index + 1]
        if title := _SECTION_TITLE.fullmatch(line):
            start, end = start + title.start("text"), start + title.end("text")
            is_document_title = title["level"] == "="
        elif _UNDERLINE.fullmatch(next_line) and abs(len(next_line) - len(line)) < 2:
            index, is_document_title = index + 1, next_line[0] == "="
        else:
            return None
        add_inline_block(self.prose, [(start, end)], "heading", defines_anchor=not has_identifier)
        self.prose.block.is_aligned = not title  # the underline must keep its length
        index += 1
        while is_document_title and self.lines[index]:  # authors, revision and attributes
            index = min(self._read_metadata(index) or index + 1, len(self.spans))
        return index

    def _read_paragraph(self, index: int, start: int, role: Role) -> int:
        spans = [(start, self.spans[index][1])]
        while not self._interrupts_paragraph(index := index + 1):
            line, (start, end) = self.lines[index], self.spans[index]
            if _is_comment(line):
                self.prose.add_comment(start, end)
            elif _LIST_MARKER.match(line) or _DESCRIPTION_TERM.match(line):
                break
            else:
                spans.append((end - len(line.lstrip()), end))
        add_inline_block(self.prose, spans, role)
        return index

    def _interrupts_paragraph(self, index: int) -> bool:
        patterns = _VERBATIM_DELIMITER, _CONTAINER_DELIMITER, _TABLE_DELIMITER, _BLOCK_ATTRIBUTES
        line = self.lines[index]
        return line in ("", "+") or any(p.fullmatch(line) for p in (*patterns, _BLOCK_MACRO))

    def _find_line(self, line: str, index: int) -> int:
        """Return the first index of `line` from `index` on, or the number of lines."""
        while index < len(self.spans) and self.lines[index] != line:
            index += 1
        return index

    def _read_table(self, start: int, end: int, attributes: str) -> None:
        if self.role == "cell" or re.search(r"format=|separator=", attributes):
            return
        column_styles = list(_parse_column_styles(attributes)) or [""]
        separators = list(_CELL_SEPARATOR.finditer(self.prose.text, start, end))
        if any(separator["span"] for separator in separators) and {"l", "m"} & {*column_styles}:
            return  # spanning cells hide which cells are in the code columns
        ends = [*(separator.start() for separator in separators[1:]), end]
        for index, (separator, cell_end) in enumerate(zip(separators, ends)):
            if (separator["style"] or column_styles[index % len(column_styles)]) not in ("l", "m"):
                cell_start = cell_end - len(self.prose.text[separator.end() : cell_end].lstrip())
                _Reader(
                    self.prose, _split_lines(self.prose.text, cell_start, cell_end), "cell"
                ).read()


def _is_comment(line: str) -> bool:
    return line.startswith("//") and not line.startswith("///")


def _parse_column_styles(attributes: str) -> Iterator[str]:
    """Yield the style letter, or "", of each column in the `cols` of `attributes`."""
    if columns := _COLUMNS.search(attributes):
        for specifier in re.split("[,;]", columns[1] or columns[2] or ""):
            if column := _COLUMN.match(specifier):
                yield from [column[2]] * int(column[1] or 1)
