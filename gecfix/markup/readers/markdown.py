"""Markdown: GFM, MDX, Quarto, R Markdown, maths, admonitions, wiki links and template tags."""

import re
from array import array
from itertools import accumulate
from typing import Any

import pyromark

from gecfix.edits.words import PLACEHOLDER
from gecfix.markup.masking import INVISIBLE, blank_match, mask_armored_blocks, mask_as_placeholder
from gecfix.markup.prose import Prose, check_depth
from gecfix.markup.readers.html import CODE_TAGS, read_fragment
from gecfix.markup.readers.templates import mask_templates
from gecfix.markup.width import get_display_width

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
)
_IS_UTF8_LEAD_BYTE = bytes(byte & 0xC0 != 0x80 for byte in range(256))
_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)[ \t]*\r?\n(?![ \t]*\r?\n).*?^(?:\1|\.\.\.)[ \t]*\r?$", re.S | re.M
)
_HIDDEN_LINES = re.compile(
    r"^(?:import [^\n]*(?:from |['\"{])|export (?:const|default|function|let|var|\{))"
    r"(?:[^\n`]*\n(?![ \t\r]*\n|```))*+[^\n`]*"
    r"|^[ \t]*+:::[^\n]*|^[ \t]*+\{[:.#][^\n}]*\}[ \t\r]*$",
    re.MULTILINE,
)
# An MkDocs admonition or tab holds an indented body, as a list item does.
_ADMONITION = re.compile(r"^( *)(?:!!!|\?\?\?\+?|===) +[\w\"][^\r\n]+", re.MULTILINE)
_PROSE_FENCE = re.compile(
    r"^(`{3,})\{(?:note|warning|tip|important|caution|attention|hint|danger|seealso|admonition)\}"
    r"[^\n]*(?:\n:[^\n]*)*+(?P<body>(?:\n(?!\1)[^\n]*)*+\n)\1",
    re.MULTILINE,
)
_DISPLAY_MATHS = re.compile(r"^[ \t]*+\$\$[ \t\r]*\n(?:[^$`]|\$(?!\$))*+\$\$", re.MULTILINE)
_LATEX_ENVIRONMENT = re.compile(
    r"^[ \t]*+\\begin\{(\w+\*?)\}(?:[^`\\]|\\(?!(?:begin|end)\{\1\})){0,5000}+"
    r"\\end\{\1\}",
    re.MULTILINE,
)
# Pandoc finds the columns of these tables by position, so an edit would move text between cells.
_PANDOC_TABLE = re.compile(
    r"^ *+\+(?:[-=:]++\+)++[ \t\r]*+(?:\n *+[+|][^\n]*+)++"
    r"|^(?:(?! *(?:```|~~~))[^\n]++\n)? *+-{3,}+(?: ++-{2,}+)++[ \t\r]*+(?:\n *+[^\s`~][^\n]*+)++",
    re.MULTILINE,
)
# CommonMark rejects a fence whose knitr options contain a backtick.
_CHUNK_OPTIONS = re.compile(r"^([ \t>]*+```++ *+)\{[A-Za-z]++[ ,][^\r\n]*+", re.MULTILINE)
_BOOKDOWN_REFERENCE = re.compile(r"(?:\\@ref\(|\(ref:|\(\\#)[\w:/-]++\)")
# CommonMark reads a fence directly after an HTML tag as HTML, but Pandoc and MDX read it as code.
_TAG_BEFORE_FENCE = re.compile(r"^ *+<(?!pre|!)[^\n]*>(?= *+\r?\n *+```)", re.MULTILINE)
_WIKI_LINK = re.compile(
    r"(?P<embed>!)?\[\[[^\[\]|`\n]{1,300}+(?:\|(?P<label>[^\[\]|`\n]{1,300}+))?\]\](?![(\[])"
    r"| \^[A-Za-z0-9-]++(?=\r?$)",  # Obsidian's block identifier
    re.MULTILINE,
)
_EXPLICIT_ANCHOR = re.compile(r"\{#[^}]*\}|\{/\*")
_LINE_PREFIX = re.compile(r"[ \t>]*")
_TAG_NAME = re.compile(r"<(/?)([A-Za-z][\w.]*)")
_INLINE_TAGS = ("Emphasis", "Strong", "Strikethrough")
_LABEL_LINKS = ("Shortcut", "Collapsed")


def read_markdown(prose: Prose) -> None:
    """Add the blocks and comments of a Markdown document to `prose`."""
    text = _FRONT_MATTER.sub(blank_match, mask_armored_blocks(prose.text, require_end=True))
    text = _HIDDEN_LINES.sub(blank_match, mask_templates(prose, text))
    text = _ADMONITION.sub(lambda m: f"{m[1]}-   #".ljust(len(m[0])), text)
    text = _PROSE_FENCE.sub(_mask_fence_lines, _DISPLAY_MATHS.sub(blank_match, text))
    text = _PANDOC_TABLE.sub(blank_match, _LATEX_ENVIRONMENT.sub(blank_match, text))
    text = _CHUNK_OPTIONS.sub(lambda match: match[1].ljust(len(match[0]), "x"), text)
    text = _TAG_BEFORE_FENCE.sub(blank_match, text)
    text = _BOOKDOWN_REFERENCE.sub(mask_as_placeholder, text)
    _Reader(prose, _WIKI_LINK.sub(_mask_wiki_link, text)).read()


def _mask_wiki_link(link: re.Match[str]) -> str:
    """Keep only the label of `[[target|label]]`. Without one, the link is a placeholder."""
    if link[0].startswith(" "):
        return INVISIBLE * len(link[0])
    if link["embed"] or not link["label"]:
        return PLACEHOLDER * len(link[0])
    return f"{link['label']}{INVISIBLE * 2}".rjust(len(link[0]), INVISIBLE)


def _mask_fence_lines(fence: re.Match[str]) -> str:
    start, end = (position - fence.start() for position in fence.span("body"))
    hidden = blank_match(fence)
    return hidden[:start] + fence["body"] + hidden[end:]


def _unpack_variant(item: Any) -> tuple[str, Any]:
    """Return the name and the payload of `item`, a pyromark enum variant."""
    return (item, None) if isinstance(item, str) else next(iter(item.items()))


class _Reader:
    def __init__(self, prose: Prose, text: str) -> None:
        self.prose, self.text = prose, text
        self.skip_to = self.label_end = self.item_end = self.depth = 0
        self.is_aligned = False
        self.open_code_tag: tuple[str, int] | None = None  # its name and start offset
        self.html_lines: list[tuple[int, int]] = []

    def read(self) -> None:
        data = self.text.encode()
        offsets = array("i", accumulate(data.translate(_IS_UTF8_LEAD_BYTE), initial=0))
        for event, span in pyromark.events_with_range(self.text, options=_OPTIONS):
            start, end = offsets[span["start"]], offsets[span["end"]]
            kind, detail = _unpack_variant(event)
            self.depth += (kind == "Start") - (kind == "End")
            check_depth(self.depth)
            if end <= self.skip_to:
                continue
            if kind == "Start":
                self._handle_start(*_unpack_variant(detail), start, end)
            elif kind == "End":
                self._handle_end(_unpack_variant(detail)[0])
            elif kind == "Html":
                self.html_lines.append((start, end))
            elif kind == "InlineHtml":
                self._handle_inline_html(start, end)
            elif not self.open_code_tag:
                self._handle_inline(kind, detail, start, end)

    def _handle_start(self, tag: str, detail: Any, start: int, end: int) -> None:
        prose = self.prose
        if tag in _INLINE_TAGS:
            return
        if tag in ("Link", "Image"):
            kind = _unpack_variant(detail["link_type"])[0]
            if tag == "Image" or kind in ("Autolink", "Email"):
                prose.add_placeholder(start, end)
            if tag == "Image":
                prose.push_block("heading")
            if kind in ("Autolink", "Email"):
                self.skip_to = end
            elif kind in _LABEL_LINKS:
                self.label_end = end
            return
        self.open_code_tag = None
        if tag == "Item":
            self.item_end = max(self.item_end, end)
        elif tag == "Table":
            rows = prose.text[start:end].splitlines()
            self.is_aligned = len({get_display_width(row.strip(" \t>")) for row in rows[:3]}) == 1
        if tag == "Heading":
            prose.start_block(
                "heading", defines_anchor=not _EXPLICIT_ANCHOR.search(prose.text, start, end)
            )
        elif tag == "TableCell":
            prose.start_block("cell", is_aligned=self.is_aligned)
        else:
            prose.start_block("item" if start < self.item_end else "paragraph")
        if tag == "CodeBlock":
            self.skip_to = end

    def _handle_end(self, tag: str) -> None:
        if tag == "Image":
            self.prose.pop_block()
        elif tag == "HtmlBlock" and self.html_lines:
            # Blank the markers of enclosing quotes and lists between the lines.
            offset = start = self.html_lines[0][0]
            lines = []
            for line_start, line_end in self.html_lines:
                lines.append(
                    " " * (line_start - offset) + self.text[max(line_start, offset) : line_end]
                )
                offset = line_end
            self.html_lines.clear()
            read_fragment(self.prose, "".join(lines), start)
        if tag not in (*_INLINE_TAGS, "Link", "Image"):
            self.prose.start_block("item")

    def _handle_inline(self, kind: str, detail: Any, start: int, end: int) -> None:
        prose = self.prose
        if kind == "Text":
            is_escaped = self.text[start - 1 : start] == "\\" and not detail[:1].isalnum()
            if self.text[start:end] != detail:
                prose.add_symbol(start, end, detail)
                return
            if is_escaped:
                prose.add_symbol(start - 1, start + 1, detail[0])
                start += 1
            prose.add_masked_text(start, self.text[start:end], is_editable=end > self.label_end)
        elif kind == "SoftBreak":
            prefix = _LINE_PREFIX.match(self.text, end)
            prose.add_symbol(start, prefix.end() if prefix else end, "\n")
        elif kind == "HardBreak":
            prose.add_symbol(start, end, "\n")
        elif kind in ("Code", "InlineMath", "DisplayMath"):
            prose.add_placeholder(start, end)

    def _handle_inline_html(self, start: int, end: int) -> None:
        tag = _TAG_NAME.match(self.text, start)
        closing, name = tag.groups() if tag else ("", "")
        if self.open_code_tag:
            if closing and name == self.open_code_tag[0]:
                self.prose.add_placeholder(self.open_code_tag[1], end)
                self.open_code_tag = None
        elif not tag:
            self.prose.add_comment(start, end)
        elif name.lower() in CODE_TAGS | {"pre", "script", "style"} and not closing:
            self.open_code_tag = name, start
        elif name == "br":
            self.prose.add_symbol(start, end, "\n\n")
        elif not closing and f"</{name}" not in self.text[end : end + 2000]:
            self.prose.add_placeholder(start, end)  # an image, a component, or a <placeholder>
