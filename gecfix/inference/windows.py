"""Check a sentence that is longer than a model's input limit in overlapping windows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from gecfix.edits.candidate import Candidate
from gecfix.edits.words import split_words

# A word has at most eight tokens, so sixty always fit in 512. A Chinese character has one.
_MAX_WORDS = 60
_LEFT_CONTEXT_WORDS = 25  # a verb's subject can be far to its left
_RIGHT_CONTEXT_WORDS = 10
_CHARACTER_COST = 0.5  # of a one-character token, in words


class Window(NamedTuple):
    """`sentence[start:end]`, of which only candidates from `core_start` to `core_end` are kept."""

    start: int
    end: int
    core_start: int
    core_end: int


def split_windows(sentence: str) -> list[Window]:
    """Return windows whose cores cover `sentence` exactly once."""
    words = split_words(sentence) if len(sentence) > _MAX_WORDS else []
    costs = [_CHARACTER_COST if len(word.text) == 1 else 1 for word in words]
    if sum(costs) <= _MAX_WORDS:
        return [Window(0, len(sentence), 0, len(sentence) + 1)]
    windows, core_index = [], 0
    while core_index < len(words):
        first = last = max(core_index - _LEFT_CONTEXT_WORDS, 0)
        cost = 0.0
        while last < len(words) and cost + costs[last] <= _MAX_WORDS:
            cost, last = cost + costs[last], last + 1
        next_index = last if last == len(words) else last - _RIGHT_CONTEXT_WORDS
        core_start = words[core_index].start if core_index else 0
        core_end = words[next_index].start if next_index < len(words) else len(sentence) + 1
        windows.append(Window(words[first].start, words[last - 1].end, core_start, core_end))
        core_index = next_index
    return windows


def map_windows(
    engine: Callable[[Sequence[str]], list[list[Candidate]]], sentences: Sequence[str]
) -> list[list[Candidate]]:
    """Run `engine` on the windows of `sentences`, and return candidates in sentence offsets."""
    windows = [
        (index, window) for index, text in enumerate(sentences) for window in split_windows(text)
    ]
    outputs = engine([sentences[index][window.start : window.end] for index, window in windows])
    results: list[list[Candidate]] = [[] for _ in sentences]
    for (index, window), candidates in zip(windows, outputs, strict=True):
        for candidate in candidates:
            candidate.edits = [
                replace(edit, start=edit.start + window.start, end=edit.end + window.start)
                for edit in candidate.edits
            ]
            if window.core_start <= candidate.start < window.core_end:
                results[index].append(candidate)
    return results
