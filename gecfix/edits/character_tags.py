"""The Chinese tagger's tags: O, R, D, S-x and M-x, complex tags, and their augmentations.

A sentence has a tag for its start ([CLS]), where only M can stand, and one for each character.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from gecfix.edits.alignment import Change, find_differences

MAX_TAG_STEPS = 4  # steps; the paper drops pairs that need more
_MAX_SWAP_LENGTH = 12


class CharacterOperation(IntEnum):
    """A bare D would not give the new order, so it has two halves: the two spans to swap."""

    O = 0  # noqa: E741 - the paper's name
    R = 1
    S = 2
    M = 3
    D_FIRST = 4
    D_SECOND = 5


class CharacterStep(NamedTuple):
    """An operation, with the character that S or M writes."""

    op: CharacterOperation
    word: str = ""


KEEP = CharacterStep(CharacterOperation.O)


def _find_swap_index(source_span: Sequence[str], target_span: Sequence[str]) -> int:
    """Return the index at which swapping `source_span` gives `target_span`, or 0."""
    if len(source_span) != len(target_span) or len(source_span) > _MAX_SWAP_LENGTH:
        return 0
    return next(
        (
            split_index
            for split_index in range(1, len(source_span))
            if [*source_span[split_index:], *source_span[:split_index]] == list(target_span)
        ),
        0,
    )


def align_characters(source: Sequence[str], target: Sequence[str]) -> list[Change]:
    """The runs that differ, where two adjacent spans that are swapped count as one."""
    blocks, changes, index = find_differences(source, target), [], 0
    while index < len(blocks):
        for last in range(min(index + 2, len(blocks) - 1), index - 1, -1):
            span = blocks[index]._replace(end=blocks[last].end, target_end=blocks[last].target_end)
            if _find_swap_index(
                source[span.start : span.end], target[span.target_start : span.target_end]
            ):
                break
        changes.append(span)
        index = last + 1
    return changes


def build_complex_tags(source: Sequence[str], target: Sequence[str]) -> list[list[CharacterStep]]:
    """Equations 5 and 6: all the steps at each position, such as `S-你|M-们`. No steps means O."""
    tags: list[list[CharacterStep]] = [[] for _ in range(len(source) + 1)]
    for start, end, target_start, target_end in align_characters(source, target):
        source_span, target_span = source[start:end], target[target_start:target_end]
        split_index = _find_swap_index(source_span, target_span)
        for index in range(len(source_span)):
            if split_index:
                step = CharacterStep(
                    CharacterOperation.D_FIRST
                    if index < split_index
                    else CharacterOperation.D_SECOND
                )
            else:
                step = (
                    CharacterStep(CharacterOperation.S, target_span[index])
                    if index < len(target_span)
                    else CharacterStep(CharacterOperation.R)
                )
            tags[start + index + 1].append(step)
        tags[end] += [
            CharacterStep(CharacterOperation.M, word) for word in target_span[len(source_span) :]
        ]
    return tags


def get_first_steps(tags: Sequence[Sequence[CharacterStep]]) -> list[CharacterStep]:
    """Return the step of each of `tags` that the first round takes."""
    return [tag[0] if tag else KEEP for tag in tags]


def find_swaps(steps: Sequence[CharacterStep]) -> Iterator[tuple[int, int, int]]:
    """Yield the start, split index and end of each complete pair of D spans in `steps`."""
    position = 1
    while position < len(steps):
        split_index = position
        while split_index < len(steps) and steps[split_index].op == CharacterOperation.D_FIRST:
            split_index += 1
        end = split_index
        while end < len(steps) and steps[end].op == CharacterOperation.D_SECOND:
            end += 1
        if position < split_index < end:
            yield position, split_index, end
        position = max(end, position + 1)


def apply_steps(words: Sequence[str], steps: Sequence[CharacterStep]) -> list[tuple[str, int]]:
    """Apply `steps` to `words`. Each result has its source position, or the one before it."""
    order = list(range(len(steps)))
    for start, split_index, end in find_swaps(steps):
        order[start:end] = order[split_index:end] + order[start:split_index]
    result = []
    for position in order:
        op, word = steps[position]
        if position and op not in (CharacterOperation.R, CharacterOperation.S):
            result.append((words[position - 1], position))
        if op in (CharacterOperation.S, CharacterOperation.M):
            result.append((word, position))
    return result


def _apply_partial_tag(
    source: Sequence[str], position: int, tag: Sequence[CharacterStep], step_indexes: list[int]
) -> list[str]:
    """The source with only the steps numbered in `step_indexes` taken."""
    kept = list(source[position - 1 : position]) if position else []
    if tag[0].op == CharacterOperation.S and 0 in step_indexes:
        kept = []
    return [
        *source[: max(position - 1, 0)],
        *kept,
        *(tag[step].word for step in step_indexes),
        *source[position:],
    ]


def generate_augmented_sources(
    source: Sequence[str], tags: Sequence[Sequence[CharacterStep]], kinds: Sequence[str]
) -> Iterator[list[str]]:
    """More sources for the same target, from each complex tag.

    "stepwise" is equations 7 and 8: the first m - 1 steps are done, and step m is next.
    "single-gap" is equations 9 and 10: every step but the mth is done.
    """
    for position, tag in enumerate(tags):
        if len(tag) < 2 or tag[0].op not in (CharacterOperation.S, CharacterOperation.M):
            continue
        steps = range(len(tag))
        variants = [list(steps[:m]) for m in steps[1:]] if "stepwise" in kinds else []
        if "single-gap" in kinds:
            variants += [[step for step in steps if step != m] for m in steps]
        for step_indexes in sorted(set(map(tuple, variants))):
            yield _apply_partial_tag(source, position, tag, list(step_indexes))
