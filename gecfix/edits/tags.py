"""The edit head's tags: what happens to each word, and what is inserted after it."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from gecfix.edits.alignment import Change, is_move


class Tag(IntEnum):
    """The numbers are rows of a trained head, so they never change."""

    KEEP = 0
    DELETE = 1
    REPLACE = 2
    CAPITAL = 3
    LOWER = 4
    BARE_FORM = 5
    S_FORM = 6
    ED_FORM = 7
    ING_FORM = 8
    APOSTROPHE = 9
    POSSESSIVE = 10
    JOIN = 11
    SPLIT = 12
    MOVE = 13


FORMS = (Tag.BARE_FORM, Tag.S_FORM, Tag.ED_FORM, Tag.ING_FORM)
_SUFFIX = re.compile(r"(?<=..)(?:(?<!s)s|ed|ing)$")
_FORM_OF_SUFFIX = {"s": Tag.S_FORM, "ed": Tag.ED_FORM, "ing": Tag.ING_FORM}


class TagStep(NamedTuple):
    """One decision of the head. Position 0 is the sentence's start and position n its nth word.

    A tag of None inserts `word` after the position.
    """

    position: int
    tag: Tag | None
    word: str = ""


def split_inflection(word: str) -> tuple[Tag, str]:
    """Return the regular inflection of `word`, and a stem that all its forms share."""
    suffix = _SUFFIX.search(word)
    stem = word[: suffix.start()] if suffix else word
    stem = re.sub(r"(.)\1$", r"\1", re.sub("y$", "i", stem.removesuffix("e")))
    return (_FORM_OF_SUFFIX[suffix[0]] if suffix else Tag.BARE_FORM), stem


def get_replacement_tag(source_span: str, target_span: str) -> Tag:
    """Return the tag for replacing the word `source_span` with `target_span`."""
    before, after = source_span.lower(), target_span.lower()
    if before == after:
        return Tag.LOWER if target_span == after else Tag.CAPITAL
    if before.replace("'", "") == after.replace("'", ""):
        return Tag.APOSTROPHE
    if after == before + "'s":
        return Tag.POSSESSIVE
    (source_form, source_stem), (target_form, target_stem) = (
        split_inflection(before),
        split_inflection(after),
    )
    return target_form if source_stem == target_stem and source_form != target_form else Tag.REPLACE


def get_tag_steps(
    source: Sequence[str], target: Sequence[str], change: Change
) -> Iterator[TagStep]:
    """Yield the head's decisions that make `change`, from `source` to `target`."""
    source_span, target_span = (
        source[change.start : change.end],
        target[change.target_start : change.target_end],
    )
    positions = range(change.start + 1, change.end + 1)
    if not source_span:
        yield TagStep(change.start, None, target_span[0].lower())
    elif not target_span:
        yield from (TagStep(position, Tag.DELETE) for position in positions)
    elif len(source_span) == len(target_span) == 1:
        yield TagStep(
            positions[0],
            get_replacement_tag(source_span[0], target_span[0]),
            target_span[0].lower(),
        )
    elif is_move(source_span, target_span):
        yield from (TagStep(position, Tag.MOVE) for position in positions)
    elif "".join(source_span).lower() == "".join(target_span).lower():
        yield from (
            TagStep(position, Tag.JOIN if len(source_span) > 1 else Tag.SPLIT)
            for position in positions
        )
    else:
        yield from (TagStep(position, Tag.REPLACE) for position in positions)
