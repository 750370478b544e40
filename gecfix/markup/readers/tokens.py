"""`--syntax tokens`: lines that the model sees without the spaces that tokenizing added."""

import re

from gecfix.edits.detokenize import get_leading_spaces
from gecfix.edits.words import HAN_CHARACTER
from gecfix.markup.prose import Prose
from gecfix.markup.readers.lines import LINE

TOKEN = re.compile(r"\S+")


def read_tokens(prose: Prose) -> None:
    """Add each line to `prose` as a block."""
    for line in LINE.finditer(prose.text):
        prose.start_block()
        tokens = list(TOKEN.finditer(prose.text, *line.span()))
        is_chinese = HAN_CHARACTER.search(line[0])
        for token, has_leading_space in zip(
            tokens, get_leading_spaces([token[0] for token in tokens]), strict=True
        ):
            prose.add_text(token.start() - (has_leading_space and not is_chinese), token.end())
