"""`--syntax lines`: each line is a paragraph of its own."""

import re

from gecfix.markup.prose import Prose

LINE = re.compile(r"[^\r\n]+")


def read_lines(prose: Prose) -> None:
    """Add each line to `prose` as a block."""
    for line in LINE.finditer(prose.text):
        prose.start_block()
        prose.add_text(*line.span())
