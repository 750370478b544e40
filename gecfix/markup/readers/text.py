"""Plain text, with bullets, quotes, columns and pasted code."""

import re

from gecfix.markup.masking import blank_match, mask_armored_blocks, mask_php
from gecfix.markup.prose import Prose, Role
from gecfix.markup.readers.text_data import mask_data

_LINE = re.compile(
    r"(?P<indent>[ \t>\u3000]*+)(?P<marker>(?:[-*+•]|\(?(?:\d{1,3}|[a-z])[.)]|#{1,6})[ \t]+)?"
    r"(?P<text>[^\r\n]*)(?:\r\n?|\n|\Z)"
)
_CODE_OR_FRONT_MATTER = re.compile(
    r"^[ \t]*(?P<fence>```+|~~~+)[^`\r\n]*+$.*?(?:^[ \t]*(?P=fence)[`~ \t]*$|\Z)"
    r"|\A--- ?\n.*?^--- ?$|^[ \t]*(?:\$|>>>) [^\n]*",
    re.MULTILINE | re.DOTALL,
)
_COMMENT = re.compile(r"(?:#|//|<!--|\[)?[ \t]?gecfix: [^\r\n]*")
_COLUMN = re.compile(r"(?:[^\s|]|\s(?!\s\s)(?<!\t)|(?<=[.?!])\s{3})+")
_WORD = re.compile(r"[^\W_]")


def read_text(prose: Prose) -> None:
    """Add the blocks and comments of a plain-text document to `prose`."""
    source = _CODE_OR_FRONT_MATTER.sub(blank_match, prose.text.replace("\r\n", " \n"))
    source = mask_php(mask_armored_blocks(source))
    for comment in _COMMENT.finditer(source):
        prose.add_comment(*comment.span())
    source = mask_data(_COMMENT.sub(blank_match, source))
    previous_end = None  # of the text that this line may continue
    for line in _LINE.finditer(source):
        text, start = line["text"].rstrip(), line.start("text")
        is_indented = len(line["indent"].expandtabs(4)) >= 4
        if not _WORD.search(text) or (is_indented and previous_end is None and _is_code(text)):
            previous_end = None
            continue
        columns = [m for m in _COLUMN.finditer(source, start, start + len(text)) if m[0].strip()]
        if len(columns) > 1:
            for column in columns:
                prose.start_block("cell", is_aligned=True)
                prose.add_masked_text(column.start(), column[0])
            previous_end = None
            continue
        if previous_end is not None and not line["marker"]:
            prose.add_symbol(previous_end, start, "\n")
        else:
            prose.start_block(_get_role(line["marker"]))
        prose.add_masked_text(start, text)
        previous_end = None if prose.block.role == "heading" else start + len(text)


def _get_role(marker: str | None) -> Role:
    return "paragraph" if not marker else "heading" if marker[0] == "#" else "item"


def _is_code(line: str) -> bool:
    """Return whether the indented `line` does not start like a sentence."""
    return line.isascii() and not re.match(r"[\"'(]?[A-Z][a-z']*,? ", line)
