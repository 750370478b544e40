"""Turn findings into source edits, including the table padding and title underlines they need."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from gecfix.edits.edit import Edit, apply_edits
from gecfix.finding import ALIGNMENT, ANCHOR, Finding, LineIndex
from gecfix.markup.width import get_display_width

Span = tuple[int, int]
_PADDING = re.compile(r" +(?=\|)|  +(?=\S)|(?=\|)")
_ADORNMENT = re.compile(r"([^\w\s])\1+")
_GRID_BORDER = re.compile(r" *\+(?:[-=]+\+)+")
_SIMPLE_BORDER = re.compile(r" *=+(?: +=+)+")


def apply_realigned(text: str, syntax: str, findings: Sequence[Finding]) -> str:
    """Return `text` with the edits of `build_realigned_edits` for `syntax` and `findings`."""
    return apply_edits(text, build_realigned_edits(text, syntax, findings))


def build_realigned_edits(text: str, syntax: str, findings: Sequence[Finding]) -> list[Edit]:
    """Return every edit that applying `findings` makes, in source order.

    Args:
        text: The source text.
        syntax: The syntax of `text`.
        findings: Non-overlapping findings. A held one in a table or a title also resizes the
            cell's padding or the title's adornments.
    """
    edits = [Edit(finding.start, finding.end, finding.replacement) for finding in findings]
    lines = LineIndex(text)
    length_changes: Counter[Span] = Counter()  # by span of padding or adornment
    for finding in (finding for finding in findings if finding.held in (ALIGNMENT, ANCHOR)):
        width_change = get_display_width(finding.replacement) - get_display_width(finding.original)
        if finding.held == ANCHOR and syntax == "rst":
            length_changes.update(
                dict.fromkeys(_find_adornments(lines, finding.line), width_change)
            )
        padding = _PADDING.search(text, finding.end, lines.get_line_span(finding.line)[1])
        if padding and finding.held == ALIGNMENT:
            length_changes[padding.span()] -= width_change
    for (start, end), width_change in length_changes.items():
        fill = text[start:end][:1] or " "
        min_length = min(end - start, 1 if text[end : end + 1] == "|" else 2)
        edits.append(Edit(start, end, fill * max(end - start + width_change, min_length)))
    return sorted(edits, key=lambda edit: (edit.start, edit.end))


def count_misaligned_rows(text: str) -> int:
    """Count the table rows in the reStructuredText `text` that cross a column boundary.

    Docutils rejects such a table. Realignment causes one when a cell has too little padding.
    """
    count, grid_width, previous_line = 0, 0, ""
    margin_columns: list[int] = []  # of the current simple table
    for line in map(str.rstrip, re.split(r"\r\n?|\n", text)):
        if _GRID_BORDER.fullmatch(line):
            grid_width = len(line)
        elif _SIMPLE_BORDER.fullmatch(line):
            margin_columns = [i for i in range(line.index("="), len(line)) if line[i] == " "]
        elif not line:
            grid_width = 0
            if _SIMPLE_BORDER.fullmatch(previous_line):
                margin_columns = []
        elif grid_width:
            count += get_display_width(line) != grid_width
        elif margin_columns:
            cells = "".join(character * get_display_width(character) for character in line)
            reached_columns = margin_columns[: bisect_left(margin_columns, len(cells))]
            count += any(cells[column] != " " for column in reached_columns)
        previous_line = line
    return count


def _find_adornments(lines: LineIndex, title_line: int) -> list[Span]:
    """Return the spans of the underline and any overline of the title on `title_line`."""
    below, above = lines.get_line_span(title_line + 1), lines.get_line_span(max(title_line - 1, 1))
    if not _ADORNMENT.fullmatch(lines.text, *below):
        return []
    return [below, above] if lines.text[slice(*above)] == lines.text[slice(*below)] else [below]
