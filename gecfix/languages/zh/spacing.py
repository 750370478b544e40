"""The `spacing` rule for Chinese: half-width punctuation, and spaces before full-width marks."""

import re
from collections.abc import Iterator

from gecfix.edits.edit import Edit
from gecfix.edits.words import HAN

_FULL_WIDTH_MARKS = dict(zip(",;:?!.", "，；：？！。", strict=True))
_MARK = re.compile(rf"(?<=[{HAN}])(?: ?(?P<half>[,;:?!.]) ?(?=[{HAN}])| (?P<full>[，；？！。]))")
# Parentheses may hold a tuple or a call's arguments, as in "(高度, 宽度)".
_PARENTHESIZED = re.compile(r"\([^()]{0,80}\)|（[^（），]{0,80}）")
# A dot also joins the parts of a name ("彼得.杰克逊"), and a colon those of a label ("标题:值").
_CLAUSE_BOUNDARY = re.compile(
    rf"(?<=[{HAN}]{{4}})(?:: ?[{HAN}]{{4}}|\. ?(?:[我你他她它这那但]|所以|然后|因为|如果|于是))"
)


def find_spacing_edits(sentence: str) -> Iterator[Edit]:
    """Yield the edits that correct the punctuation between Chinese characters in `sentence`."""
    masked = _PARENTHESIZED.sub(lambda match: "_" * len(match[0]), sentence)
    for match in _MARK.finditer(masked):
        start, end = match.span()
        if match["half"] in (".", ":") and not _CLAUSE_BOUNDARY.match(masked, start):
            continue
        yield Edit(start, end, match["full"] or _FULL_WIDTH_MARKS[match["half"]])
