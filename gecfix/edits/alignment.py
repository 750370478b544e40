"""Levenshtein alignment of two token lists, and conversion of its changes to character edits."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from gecfix.edits.edit import Edit
from gecfix.edits.words import PLACEHOLDER, Word

MAX_MOVE_LENGTH = 6
_MAX_BLOCK_CELLS = 400  # a larger rewrite stays one change, which keeps alignment linear


class Change(NamedTuple):
    """`source[start:end]` becomes `target[target_start:target_end]`."""

    start: int
    end: int
    target_start: int
    target_end: int


def find_differences(source: Sequence[str], target: Sequence[str]) -> list[Change]:
    """Return the maximal runs in which `source` and `target` differ."""
    blocks: list[Change] = []
    for op in Levenshtein.opcodes(source, target):
        if op.tag == "equal":
            continue
        if blocks and (blocks[-1].end, blocks[-1].target_end) == (op.src_start, op.dest_start):
            blocks[-1] = blocks[-1]._replace(end=op.src_end, target_end=op.dest_end)
        else:
            blocks.append(Change(op.src_start, op.src_end, op.dest_start, op.dest_end))
    return blocks


def align(
    source: Sequence[str], target: Sequence[str], max_move_length: int = MAX_MOVE_LENGTH
) -> list[Change]:
    """Split the differences of `source` and `target` into single-word changes and moves."""
    blocks = find_differences(source, target)
    changes: list[Change] = []
    index = 0
    while index < len(blocks):
        first = blocks[index]
        for last in range(index, min(index + 3, len(blocks))):
            span = first._replace(end=blocks[last].end, target_end=blocks[last].target_end)
            source_span, target_span = (
                source[span.start : span.end],
                target[span.target_start : span.target_end],
            )
            if len(source_span) <= max_move_length and is_move(source_span, target_span):
                changes.append(span)
                index = last
                break
        else:
            changes += _split_block(source, target, first)
        index += 1
    return changes


def merge_adjacent_changes(changes: Iterable[Change], max_gap: int = 0) -> list[Change]:
    """Merge consecutive `changes` that have at most `max_gap` unchanged tokens between them."""
    merged: list[Change] = []
    for change in changes:
        if merged and change.start - merged[-1].end <= max_gap:
            merged[-1] = merged[-1]._replace(end=change.end, target_end=change.target_end)
        else:
            merged.append(change)
    return merged


def find_distant_moves(
    source: Sequence[str], target: Sequence[str], changes: Sequence[Change]
) -> list[tuple[Change, Change]]:
    """Return the pairs of `changes` in which one deletes the tokens that the other inserts."""
    return [
        (min(deletion, insertion), max(deletion, insertion))
        for deletion in changes
        if deletion.target_start == deletion.target_end
        for insertion in changes
        if insertion.start == insertion.end
        and source[deletion.start : deletion.end]
        == target[insertion.target_start : insertion.target_end]
    ]


def is_move(source_span: Sequence[str], target_span: Sequence[str]) -> bool:
    """Return whether `target_span` is `source_span` in another order, ignoring case."""
    before, after = [word.lower() for word in source_span], [word.lower() for word in target_span]
    return before != after and sorted(before) == sorted(after)


def _compute_pairing_cost(source_span: Sequence[str], target_span: Sequence[str]) -> float:
    if not source_span or not target_span:
        return 1.0
    before, after = "".join(source_span), "".join(target_span)
    if len(source_span) != len(target_span):
        # Only Latin words are joined or split; Chinese characters stand alone.
        return 0.5 if before.lower() == after.lower() and before.isalpha() else 99.0
    if before == after:
        return 0.0
    if before[0].isalnum() != after[0].isalnum():
        return 1.95
    return 0.3 + 1.3 * Indel.normalized_distance(before.lower(), after.lower())


def _split_block(source: Sequence[str], target: Sequence[str], block: Change) -> Iterator[Change]:
    """Pair up similar words inside a block that differs."""
    source_span, target_span = (
        source[block.start : block.end],
        target[block.target_start : block.target_end],
    )
    if (
        not source_span
        or len(source_span) == len(target_span) == 1
        or len(source_span) * len(target_span) > _MAX_BLOCK_CELLS
    ):
        yield block
        return
    table = {(0, 0): (0.0, 0, 0)}
    for i in range(len(source_span) + 1):
        for j in range(i == 0, len(target_span) + 1):
            table[i, j] = min(
                (
                    table[i - a, j - b][0]
                    + _compute_pairing_cost(source_span[i - a : i], target_span[j - b : j]),
                    a,
                    b,
                )
                for a, b in ((1, 1), (1, 0), (0, 1), (2, 1), (1, 2))
                if a <= i and b <= j
            )
    steps: list[Change] = []
    i, j = len(source_span), len(target_span)
    while i or j:
        _, a, b = table[i, j]
        step = Change(
            block.start + i - a, block.start + i, block.target_start + j - b, block.target_start + j
        )
        if a == 0 and steps and steps[-1].start == steps[-1].end == step.end:
            steps[-1] = steps[-1]._replace(target_start=step.target_start)
        elif source_span[i - a : i] != target_span[j - b : j]:
            steps.append(step)
        i, j = i - a, j - b
    yield from reversed(steps)


def convert_change_to_edit(
    source: str, words: Sequence[Word], target: str, target_words: Sequence[Word], change: Change
) -> Edit:
    """Return the edit of `source` for `change`, spaced correctly with or without other changes."""
    start, end = _get_span_with_spaces(source, words, change.start, change.end)
    if change.start == change.end == len(words):
        end = start
    replacement = _build_spaced_replacement(source, words, target, target_words, change)
    while start < end and source[start] == replacement[:1] == " ":
        start, replacement = start + 1, replacement[1:]
    while start < end and source[end - 1] == replacement[-1:] == " ":
        end, replacement = end - 1, replacement[:-1]
    return Edit(start, end, replacement)


def _build_spaced_replacement(
    source: str, words: Sequence[Word], target: str, target_words: Sequence[Word], change: Change
) -> str:
    """Return the target words of `change`, with the spaces on both sides."""

    def get_separator(pair: tuple[str, str], index: int, target_index: int) -> str:
        """Return the spacing that the target, or else the source, has between `pair`."""
        if not all(pair):
            return ""
        if pair == _get_boundary_tokens(target_words, target_index):
            return target[
                slice(*_get_span_with_spaces(target, target_words, target_index, target_index))
            ]
        if (
            change.start < change.end
            and target_span
            and _get_token_classes(pair) == _get_token_classes(_get_boundary_tokens(words, index))
        ):
            return source[slice(*_get_span_with_spaces(source, words, index, index))]
        return " " * (pair[0] not in "([-" and pair[1] not in ",.;:!?)]-")

    before, after = (
        _get_boundary_tokens(words, change.start)[0],
        _get_boundary_tokens(words, change.end)[1],
    )
    target_span = target_words[change.target_start : change.target_end]
    if not target_span:
        return get_separator((before, after), change.start, change.target_start)
    return (
        get_separator((before, target_span[0].text), change.start, change.target_start)
        + target[target_span[0].start : target_span[-1].end]
        + get_separator((target_span[-1].text, after), change.end, change.target_end)
    )


def _get_boundary_tokens(words: Sequence[Word], index: int) -> tuple[str, str]:
    return words[index - 1].text if index else "", words[index].text if index < len(words) else ""


def _get_token_classes(texts: Sequence[str]) -> list[str]:
    return ["word" if text[:1].isalnum() else text for text in texts]


def _get_span_with_spaces(
    text: str, words: Sequence[Word], first: int, last: int
) -> tuple[int, int]:
    return (
        words[first - 1].end if first else 0,
        words[last].start if last < len(words) else len(text),
    )


def build_span_edit(
    words: Sequence[Word], start: int, end: int, target_span: Sequence[str]
) -> Edit:
    """Replace `words[start:end]` with `target_span` in a language without spaces."""
    if start < end:
        return Edit(words[start].start, words[end - 1].end, "".join(target_span))
    # After a Latin word or code, the space stays with that.
    follows_latin = not start or words[start - 1].text.replace(PLACEHOLDER, "").isascii()
    offset = words[start].start if follows_latin and start < len(words) else words[start - 1].end
    return Edit(offset, offset, "".join(target_span))
