"""reStructuredText's inline markup, with Sphinx's roles."""

import re
from collections.abc import Sequence

from gecfix.edits.words import PLACEHOLDER
from gecfix.markup.prose import Prose, Span

_INLINE = re.compile(
    r"(?P<literal>``(?:[^`]|`(?!`)){1,2000}+``+)"
    r"|(?P<role>(?<!\w):[\w.+-]{1,40}+(?::[\w.+-]{1,40}+){0,2}:)?`(?P<content>[^`]{1,2000}+)`(?P<suffix>__?|:[\w-]+:)?"
    r"|(?P<citation>[ ]?\[[\w#*.-]{1,60}\]_)"
    r"|(?P<substitution>\|[^|\s][^|]{0,100}+\|_{0,2})"
    r"|(?<![\w.+-])(?P<reference>[^\W_]++(?:[_.+-][^\W_]++)*+)__?(?!\w)"
    r"|(?P<escape>\\.)"
    r"|(?P<emphasis>(?<![\w*])\*{1,2}(?=[^\s*])|(?<=[^\s*])\*{1,2}(?![\w*]))"
    r"|(?P<wrap>\n)",
    re.DOTALL,
)
_TITLED = re.compile(r"(.*?\S)\s+<[^<>]*>", re.DOTALL)
_LINK_ROLES = re.compile(r":(?:ref|doc|term|any|numref|download|pep|rfc|external[\w+:-]*):")
_PROSE_ROLES = (":emphasis:", ":strong:", ":dfn:")
_LABEL_USE = re.compile(r"`([^`<>]{1,200}+)`_|(?<![\w`])([^\W_]++)_(?!\w)")


def find_referenced_labels(source: str) -> set[str]:
    """Return the normalized labels that the references in `source` use."""
    return {_normalize_label(match[1] or match[2]) for match in _LABEL_USE.finditer(source)}


def _normalize_label(text: str) -> str:
    return " ".join(text.lower().split())


def read_inline(prose: Prose, lines: Sequence[Span], labels: set[str]) -> None:
    """Add one paragraph or cell to the current block.

    Args:
        prose: The document.
        lines: The source span of each line, without its indent.
        labels: The result of `find_referenced_labels`. A title that defines one is read-only.
    """
    text = "\n".join(prose.text[start:end] for start, end in lines)
    # The source offset of each character of `text`. A line feed maps to the end of its line.
    source_offsets = [position for start, end in lines for position in range(start, end + 1)]

    def add_range(start: int, end: int, is_editable: bool = True) -> None:
        for part in re.finditer(r"[^\n]+|\n", text[start:end]):
            first, last = start + part.start(), start + part.end()
            if part[0] == "\n":
                prose.add_symbol(source_offsets[first], source_offsets[last], "\n")
            else:
                prose.add_text(source_offsets[first], source_offsets[last], is_editable)

    offset = 0
    for match in _INLINE.finditer(text):
        start, end = match.span()
        add_range(offset, start)
        offset = end
        content, role, suffix = match["content"], match["role"] or "", match["suffix"] or ""
        explicit_title = _TITLED.fullmatch(content) if content and content.endswith(">") else None
        if match["wrap"]:
            add_range(start, end)
        elif match["escape"]:
            prose.add_symbol(source_offsets[start], source_offsets[end], match[0][1].strip())
        elif match["reference"]:
            add_range(*match.span("reference"), is_editable=False)
        elif explicit_title and (suffix.startswith("_") or _LINK_ROLES.fullmatch(role)):
            # `Title <url>`_ also defines a label, which other references may use.
            first = match.start("content")
            add_range(
                first,
                first + len(explicit_title[1]),
                is_editable=suffix != "_" or _normalize_label(explicit_title[1]) not in labels,
            )
        elif content and (role in _PROSE_ROLES or suffix.startswith("_")):
            add_range(*match.span("content"), is_editable=suffix != "_")
        elif match["citation"] and text.endswith((" in", " at", " see", " by", " from"), 0, start):
            prose.add_symbol(source_offsets[start], source_offsets[end], " " + PLACEHOLDER)
        elif not (match["emphasis"] or match["citation"]):
            prose.add_placeholder(source_offsets[start], source_offsets[end])
    add_range(offset, len(text))
