"""Character-level edits of Chinese, typed as MuCGEC and CGED type them."""

from gecfix.edits.character_tags import align_characters
from gecfix.edits.m2 import M2Edit


def classify_chinese_edit(old: str, new: str) -> str:
    """Return M, R, W or S for an edit of `old` to `new`: missing, redundant, order, selection."""
    return "M" if not old else "R" if not new else "W" if sorted(old) == sorted(new) else "S"


def extract_character_edits(source: str, target: str) -> list[M2Edit]:
    """Return the M2 edits that turn `source` into `target`, by character."""
    return [
        M2Edit(
            start,
            end,
            classify_chinese_edit(source[start:end], target[first:last]),
            " ".join(target[first:last]),
        )
        for start, end, first, last in align_characters(source, target)
    ]
