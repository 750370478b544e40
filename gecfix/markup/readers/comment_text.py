"""The text of a comment or a docstring, in reStructuredText, Markdown, Javadoc or XML style."""

import re
from collections.abc import Sequence, Set
from typing import NamedTuple

from gecfix.edits.words import PLACEHOLDER
from gecfix.markup.prose import Prose, Role, Span
from gecfix.markup.readers import comment_patterns as patterns
from gecfix.markup.readers.inline import add_masked_lines, join_lines, mask_inline_markup

_INLINE = re.compile(
    r"(?::[\w:+-]{1,40}:)?(?P<ticks>`{1,3}+)[^`]{1,500}+(?P=ticks)_{0,2}|`[^`'\s]{1,80}+'"
    r"|\{@(?:[^{}]|\{[^{}]{0,200}+\}){1,500}+\}|<(?P<tag>code|c|tt|var|pre)>.{0,500}?</(?P=tag)>"
    r"|</?(?:a|b|i|em|strong)\b[^<>]{0,300}+>(?P<text_none>)|</?[A-Za-z][^<>]{0,200}+>|&#?\w{1,32};"
    r"|\[(?P<text_link>[^\[\]]{1,200}+)\]\([^\s()]{0,500}+\)|\[[^\[\]]{1,200}+\]_?"
    r"|[\\@][pac] \w++|\\.\w*+|(?<!\w)\"[^\"]{1,200}+\"(?!\w)"
    r"|(?<![\w*])(?P<stars>\*\*?+)(?P<text_emphasis>\w++ [\w\s,'-]{1,200}+)(?P=stars)"
    r"|(?<![\w*])(?:\*{1,2}+\w++\*{0,2}|_\w++|\+\w++\+|\|\w++\||:\w++)|(?<![\w.])[\w.]++\([^()]{0,80}+\)",
    re.DOTALL,
)
_WORD = re.compile(
    r"(?P<determiner>\b(?i:the|these|those|all|its|their|no|some) )?\b(?P<word>[A-Za-z]++)"
)
_SINGULAR_VERB = re.compile(r"\s(?:is|isn't|was|has|does|doesn't|contains)\b")
_AFTER_VARIABLE = re.compile(r"\s(?:is|and|or|to|in|if|has|with|by)\b|[,.]")
_COMMON_WORDS = frozenset("a an the is are has have it in to of on as at be do that with".split())


class CommentLine(NamedTuple):
    """A line of a comment without its marker. `text` is `source[start:end]`, which is stripped."""

    start: int
    end: int
    indent: int
    text: str

    @classmethod
    def from_span(cls, source: str, start: int, end: int) -> CommentLine:
        """Strip the line `source[start:end]`, and measure its indent."""
        line = source[start:end].rstrip()
        text = line.lstrip()
        indent = line[: len(line) - len(text)]
        return cls(start + len(indent), start + len(line), len(indent.expandtabs(4)), text)


def read_comment_text(
    prose: Prose, lines: Sequence[CommentLine], names: Set[str], is_docstring: bool
) -> None:
    """Add the paragraphs of one comment to `prose`.

    Args:
        prose: The source file.
        lines: The comment's lines, without their common indent.
        names: The identifiers near the comment. Words that equal one are not edited.
        is_docstring: If so, a licence notice excludes only its paragraph, not the whole text.
    """
    is_licence = patterns.LICENCE.search(" ".join(line.text for line in lines))
    kept = []
    for line in lines:
        if suppression := patterns.SUPPRESSION.search(line.text):
            prose.add_comment(line.start + suppression.start(), line.end)
        kept.append(_remove_directives(line, suppression.start() if suppression else None))
    if is_docstring or not is_licence:
        _Reader(prose, kept, names).read()


def _remove_directives(line: CommentLine, length: int | None) -> CommentLine:
    """Return the first `length` characters of `line`, up to any directive for another tool."""
    text = line.text if length is None else line.text[:length].rstrip("#/ ")
    offsets = [(0, 0), *(match.span() for match in patterns.NESTED_COMMENT.finditer(text))]
    cut = next((a for a, b in offsets if patterns.TOOL_DIRECTIVE.match(text, b)), None)
    text = text[:cut].rstrip()
    return line._replace(end=line.start + len(text), text=text)


class _Reader:
    """Reads paragraphs. A line that is indented more than the prose before it is code."""

    def __init__(self, prose: Prose, lines: Sequence[CommentLine], names: Set[str]) -> None:
        self.prose, self.names = prose, names
        self.lines = [*lines, CommentLine(0, 0, 0, "")]
        self.paragraph: list[Span] = []
        self.max_indent = 1  # of a line that starts a paragraph
        self.item_indent: int | None = None  # of the item or field whose text may continue
        self.entry_indent: int | None = None  # of the entries of a parameter section
        self.is_numpy_section = False

    def read(self) -> None:
        index = 0
        while index < len(self.lines) - 1:
            if next_index := self._skip_code_block(index) or self._read_section_title(index):
                self._end_paragraph()
                index = next_index
            else:
                self._read_line(index)
                index += 1
        self._end_paragraph()

    def _skip_code_block(self, index: int) -> int | None:
        """If code or a field without prose starts at line `index`, return the index after it."""
        line, last_index = self.lines[index], len(self.lines) - 1
        text = line.text[: patterns.MAX_INSPECTED_LENGTH]
        following = range(index + 1, last_index)
        for start_pattern, end_pattern in patterns.CODE_BLOCKS:
            if start_pattern.search(text):
                ends = (i + 1 for i in following if end_pattern.search(self.lines[i].text))
                return next(ends, last_index)
        if patterns.EXAMPLE_TAG.match(text):
            return next((i for i in following if self.lines[i].text.startswith("@")), last_index)
        if patterns.OTHER_FIELD.match(text) and not patterns.ITEM_PREFIX.match(text):
            return self._skip_indented_lines(index)
        return None

    def _skip_indented_lines(self, index: int) -> int:
        indent, last_index = self.lines[index].indent, len(self.lines) - 1
        following = range(index + 1, last_index)
        ends = (i for i in following if self.lines[i].text and self.lines[i].indent <= indent)
        return next(ends, last_index)

    def _read_section_title(self, index: int) -> int | None:
        """If a section starts at line `index`, return the index of its first line of prose."""
        line, next_line = self.lines[index : index + 2]
        title = patterns.SECTION_TITLE.fullmatch(line.text)
        is_underlined = bool(line.text and patterns.UNDERLINE.fullmatch(next_line.text))
        if is_underlined and line.text.count(" ") < 3:
            self.is_numpy_section, self.max_indent = True, line.indent + 1
            self.entry_indent = line.indent if title and title.lastgroup else None
            return index + 2
        if not (title and line.text.endswith(":")):
            return None
        if title["references"]:
            return self._skip_indented_lines(index)
        if not next_line.text and index + 2 < len(self.lines):
            next_line = self.lines[index + 2]
        self.is_numpy_section, self.max_indent = False, max(line.indent, next_line.indent) + 1
        self.entry_indent = next_line.indent if title["entries"] else None
        return index + 1

    def _read_line(self, index: int) -> None:
        line, previous = self.lines[index], self.lines[index - 1]
        if not any(map(str.isalpha, line.text)):
            self._end_paragraph()
            return
        if self.entry_indent is not None and line.indent < self.entry_indent:
            self.entry_indent = None
        is_entry = line.indent == self.entry_indent
        prefix = patterns.ITEM_PREFIX.match(line.text)
        if is_entry and self.is_numpy_section and not prefix:  # "name : type"
            self._end_paragraph()
            next_indent = self.lines[index + 1].indent
            self.max_indent = max(line.indent, next_indent) + 1
            return
        prefix = prefix or (patterns.GOOGLE_ENTRY.match(line.text) if is_entry else None)
        text = line.text[prefix.end() :] if prefix else line.text
        is_hanging = self.item_indent is not None and line.indent > self.item_indent
        is_continuation = not prefix and is_hanging and not previous.text.endswith("::")
        is_nested_item = prefix and line.indent <= self.max_indent + 3
        is_indented_code = line.indent > self.max_indent and not (is_continuation or is_nested_item)
        if is_indented_code or patterns.is_code_line(text):
            self._end_paragraph()
        elif heading := patterns.HEADING_PREFIX.match(line.text):
            self._end_paragraph()
            self.paragraph.append((line.start + heading.end(), line.end))
            self._end_paragraph("heading")
        else:
            if prefix or (self.paragraph and line.indent < previous.indent - 1):
                self._end_paragraph()
            self.max_indent = line.indent + 1
            if prefix:
                self.item_indent = line.indent
                self.max_indent += min(prefix.end(), 3)
            self._add_span(line.end - len(text), line.end)
            if text.endswith("::"):
                self.max_indent = line.indent

    def _add_span(self, start: int, end: int) -> None:
        """Add a line to the paragraph. An HTML or XML block tag in it starts a new paragraph."""
        for tag in patterns.HTML_BLOCK_TAG.finditer(self.prose.text, start, end):
            self.paragraph.append((start, tag.start()))
            self._end_paragraph()
            self.item_indent, start = -1, tag.end()  # the element's content may have any indent
        if start < end:
            self.paragraph.append((start, end))

    def _end_paragraph(self, role: Role = "item") -> None:
        """Add the paragraph. As an "item", it may be a fragment or start with an imperative."""
        lines, self.paragraph, self.item_indent = self.paragraph, [], None
        text = join_lines(self.prose.text, lines)
        if not text.strip() or patterns.LICENCE.search(text):
            return
        self.prose.start_block(role, defines_anchor=role == "heading")
        masked_text = _WORD.sub(self._mask_name, mask_inline_markup(text, _INLINE))
        add_masked_lines(self.prose, lines, masked_text)
        self._protect_names()

    def _mask_name(self, match: re.Match[str]) -> str:
        """Mask a variable that looks like a grammar error, as in "if items is empty"."""
        word = match["word"]
        if match["determiner"] or word not in self.names:
            return match[0]
        pattern = _AFTER_VARIABLE if len(word) == 1 else _SINGULAR_VERB
        is_variable = word[-1] == "s" or len(word) == 1
        return (
            PLACEHOLDER * len(word)
            if is_variable and pattern.match(match.string, match.end())
            else word
        )

    def _protect_names(self) -> None:
        """Make the words of the current block that are identifiers read-only."""
        block = self.prose.block
        for match in _WORD.finditer("".join(block.parts)):
            if match["word"] in self.names and match["word"] not in _COMMON_WORDS:
                block.mapped_text.editable[slice(*match.span("word"))] = bytes(len(match["word"]))
