"""A reader's result: blocks of prose, with the source span of each character."""

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gecfix.edits.words import PLACEHOLDER
from gecfix.errors import GecfixError
from gecfix.markup.masking import INVISIBLE

Role = Literal["paragraph", "item", "heading", "cell"]
type Span = tuple[int, int]

MAX_NESTING_DEPTH = 1000
_NON_BLANK_LINE = re.compile(r"\S[^\n]*")
# Markup that a deletion can create: a hard line break, or a Pandoc definition.
_LINE_MARKER = re.compile(r"  \r?\n|\n *+[:~]\s")
_MASKED_PART = re.compile(rf"{PLACEHOLDER}+|{INVISIBLE}+|\s+|[^\s{PLACEHOLDER}{INVISIBLE}]+")


@dataclass(slots=True)
class MappedText:
    """Text without its markup. Character i represents `source[starts[i]:ends[i]]`."""

    text: str = ""
    starts: array[int] = field(default_factory=lambda: array("i"))
    ends: array[int] = field(default_factory=lambda: array("i"))
    editable: bytearray = field(default_factory=bytearray)  # 0 for a read-only character

    @classmethod
    def from_lines(cls, source: str, lines: Sequence[Span]) -> MappedText:
        """Join the spans `lines` of `source`. Each gap becomes a read-only line feed."""
        result = cls("\n".join(source[start:end] for start, end in lines))
        for index, (start, end) in enumerate(lines):
            if index:
                result.append_symbol(lines[index - 1][1], start, 1)
            result.append_range(start, end)
        return result

    def __getitem__(self, span: slice) -> MappedText:
        return MappedText(self.text[span], self.starts[span], self.ends[span], self.editable[span])

    def append_range(self, start: int, end: int, is_editable: bool = True) -> None:
        """Map one character to each offset from `start` to `end`. The caller sets `text`."""
        self.starts.extend(range(start, end))
        self.ends.extend(range(start + 1, end + 1))
        self.editable += bytes([is_editable]) * (end - start)

    def append_symbol(self, start: int, end: int, length: int) -> None:
        """Map `length` read-only characters to `source[start:end]`. The caller sets `text`."""
        self.starts.extend([start] * length)
        self.ends.extend([end] * length)
        self.editable += bytes(length)

    def substitute(
        self, pattern: re.Pattern[str], get_replacement: Callable[[re.Match[str]], str]
    ) -> MappedText:
        """Replace each match of `pattern` with `get_replacement(match)`: one character or none."""
        result, offset = MappedText(), 0
        parts: list[str] = []
        for match in pattern.finditer(self.text):
            start, end = match.span()
            replacement = get_replacement(match)
            parts += self.text[offset:start], replacement
            result._copy_mapping(self, offset, start)
            if replacement:
                result.starts.append(self.starts[start])
                result.ends.append(self.ends[end - 1])
                result.editable.append(replacement != PLACEHOLDER and all(self.editable[start:end]))
            offset = end
        if not parts:
            return self
        result._copy_mapping(self, offset, len(self.text))
        result.text = "".join(parts) + self.text[offset:]
        return result

    def _copy_mapping(self, other: MappedText, start: int, end: int) -> None:
        self.starts += other.starts[start:end]
        self.ends += other.ends[start:end]
        self.editable += other.editable[start:end]


@dataclass(slots=True)
class Block:
    """A paragraph, list item, heading or table cell."""

    role: Role = "paragraph"
    defines_anchor: bool = False  # a link target is generated from its text
    is_aligned: bool = False  # its width is part of the layout
    mapped_text: MappedText = field(default_factory=MappedText)
    parts: list[str] = field(default_factory=list)  # of the text, until the block is closed


class Comment(NamedTuple):
    """A comment that may hold a suppression directive, with its source span."""

    start: int
    end: int
    text: str


class Prose:
    """Collects the prose of a document.

    A reader calls the methods in reading order. Every `start` and `end` is a source offset, and
    any span that the reader does not add is markup.

    Args:
        source: The document.
        text_macros: The names of the user's LaTeX macros whose argument is prose.

    Attributes:
        text: What readers parse: `source` with each lone CR replaced by LF.
        blocks: The non-blank blocks, in source order after `finish`.
    """

    def __init__(self, source: str, text_macros: Iterable[str] = ()) -> None:
        self.source, self.text_macros = source, tuple(text_macros)
        self.text = re.sub(r"\r(?!\n)", "\n", source)
        self.blocks: list[Block] = []
        self.comments: list[Comment] = []
        self._open_blocks = [Block()]
        self._editable_runs: list[tuple[int, int, Role]] = []
        self._embedded_marker_count = 0

    @property
    def block(self) -> Block:
        """The innermost open block."""
        return self._open_blocks[-1]

    def add_text(self, start: int, end: int, is_editable: bool = True) -> None:
        """Add the prose from `start` to `end`. A label is context only: not `is_editable`."""
        self.block.parts.append(self.text[start:end])
        self.block.mapped_text.append_range(start, end, is_editable)
        if is_editable and self.block.parts[-1].strip():
            self._editable_runs.append((start, end, self.block.role))

    def add_masked_text(self, start: int, masked_text: str, is_editable: bool = True) -> None:
        """Like `add_text`, for `masked_text` at `start`. Its masked spans become symbols."""
        if self.text.startswith(masked_text, start):
            self.add_text(start, start + len(masked_text), is_editable)
            return
        run_start = start
        for part in _MASKED_PART.finditer(masked_text):
            if not self.text.startswith(part[0], start + part.start()):
                self.add_text(run_start, start + part.start(), is_editable)
                run_start = start + part.end()
                symbol = " " if part[0].isspace() else PLACEHOLDER * (part[0][0] != INVISIBLE)
                self.add_symbol(start + part.start(), run_start, symbol)
        self.add_text(run_start, start + len(masked_text), is_editable)

    def add_symbol(self, start: int, end: int, rendered_text: str) -> None:
        """Add read-only markup, such as an entity or a line wrap, that is `rendered_text`."""
        self.block.parts.append(rendered_text)
        self.block.mapped_text.append_symbol(start, end, len(rendered_text))

    def add_placeholder(self, start: int, end: int) -> None:
        """Add the code, formula or other inline object from `start` to `end` as one word."""
        self.add_symbol(start, end, PLACEHOLDER)

    def add_comment(self, start: int, end: int) -> None:
        """Record the comment from `start` to `end` for suppression directives."""
        end = min(end, len(self.text))  # an unclosed comment has no end marker
        self.comments.append(Comment(start, end, self.text[start:end]))

    def add_embedded(self, embedded: MappedText, read: Callable[[Prose], None]) -> None:
        """Add the document `embedded`, such as a notebook cell, which the reader `read` parses."""
        inner = Prose(embedded.text)
        read(inner)
        starts, ends, editable = embedded.starts, embedded.ends, embedded.editable
        for block in inner.finish().blocks:
            text = block.mapped_text
            text.editable = bytearray(a & editable[i] for a, i in zip(text.editable, text.starts))
            text.starts = array("i", (starts[offset] for offset in text.starts))
            text.ends = array("i", (ends[offset - 1] for offset in text.ends))
            self.blocks.append(block)
        self._editable_runs += ((starts[a], ends[b - 1], r) for a, b, r in inner._editable_runs)
        self._embedded_marker_count += len(_LINE_MARKER.findall(inner.text))
        self.comments += (Comment(starts[a], ends[b - 1], text) for a, b, text in inner.comments)

    def start_block(
        self, role: Role = "paragraph", defines_anchor: bool = False, is_aligned: bool = False
    ) -> None:
        """Close the current block and open another. The arguments are the fields of `Block`."""
        self.pop_block()
        self._open_blocks.append(Block(role, defines_anchor, is_aligned))

    def push_block(self, role: Role) -> None:
        """Open a block with `role`, such as a footnote, that interrupts the current one."""
        self._open_blocks.append(Block(role))

    def pop_block(self) -> None:
        """Close the current block, and resume the one that it interrupted."""
        block = self._open_blocks.pop()
        block.mapped_text.text = "".join(block.parts)
        block.parts.clear()
        if block.mapped_text.text.strip():
            self.blocks.append(block)

    def finish(self) -> Prose:
        """Close all blocks, sort them, and return this object."""
        while self._open_blocks:
            self.pop_block()
        self.blocks.sort(key=lambda block: block.mapped_text.starts[0])
        return self

    def describe_structure(self) -> list[str]:
        """Return the markup between the editable runs. An edit to prose must not change it."""
        segments, offset = [], 0
        for start, end, role in sorted(self._editable_runs):
            if markup := _remove_layout(self.text[offset:start]):
                segments.append(f"{markup} {role}")
            offset = end
        # Deleting the only word of a line would split its paragraph.
        blocks = (
            f"{block.role} {len(_NON_BLANK_LINE.findall(block.mapped_text.text))}"
            for block in self.blocks
        )
        marker_count = len(_LINE_MARKER.findall(self.text)) + self._embedded_marker_count
        return [*segments, _remove_layout(self.text[offset:]), *blocks, str(marker_count)]


def check_depth(depth: int) -> None:
    """Raise `GecfixError` if the nesting `depth` exceeds `MAX_NESTING_DEPTH`."""
    if depth > MAX_NESTING_DEPTH:
        raise GecfixError(
            f"its markup is nested deeper than the limit of {MAX_NESTING_DEPTH:,} levels"
        )


def _remove_layout(markup: str) -> str:
    """Remove padding and shorten underlines, whose lengths realignment may change."""
    return re.sub(r"([^\w*`$])\1{3,}", r"\1\1\1", "".join(markup.split()))
