"""The cells of reStructuredText's grid and simple tables."""

import re
from collections.abc import Iterator, Sequence

from gecfix.markup.prose import Span

GRID_BORDER = re.compile(r"\+(?:[-=]+\+)+$")
SIMPLE_BORDER = re.compile(r"=+(?: +=+)+$")
_GRID_CELL = re.compile(r"(?<=\|)(?:[^|]|\|(?<![ ]\|)(?![ ]|$))*+(?=\|)")
_SIMPLE_CELL = re.compile(r"\S+(?: \S+)*")
_RULE = re.compile(r"[-=+| ]*$")


def find_cells(source: str, rows: Sequence[Span], is_grid: bool) -> Iterator[list[Span]]:
    """Yield the line spans of each cell. A cell continues while its column has text.

    Args:
        source: The document.
        rows: The span of each line of the table, including borders.
        is_grid: Whether it is a grid table rather than a simple table.
    """
    open_cells: dict[int, list[Span]] = {}
    first_column = rows[0][0] - source.rfind("\n", 0, rows[0][0])
    for start, end in rows:
        margin = source.rfind("\n", 0, start)
        row_cells = {}
        if not _RULE.match(source, start, end):
            for cell in (_GRID_CELL if is_grid else _SIMPLE_CELL).finditer(source, start, end):
                if text := cell[0].strip():
                    first = cell.start() + cell[0].index(text)
                    row_cells[cell.start() - margin] = first, first + len(text)
        starts_row = not is_grid and first_column in row_cells
        for column in [column for column in open_cells if starts_row or column not in row_cells]:
            yield open_cells.pop(column)
        for column, span in row_cells.items():
            open_cells.setdefault(column, []).append(span)
    yield from open_cells.values()
