"""How often words, and pairs of neighbouring words, occur in clean text."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from gecfix.edits.edit import Edit
from gecfix.edits.words import split_word_texts

_SMOOTHING = 0.5  # pseudo-count that moves the lift of rare bigrams toward 1
_FLUENT_LIFT = 2  # a bigram this many times as frequent as expected scores 1
_CONTEXT_CHARACTERS = 24  # enough for any neighbouring word


class NgramCounts:
    """Lower-case unigram and bigram counts of `sentences`. "" marks a sentence boundary."""

    def __init__(self, sentences: Iterable[str]) -> None:
        self.words: Counter[str] = Counter()
        self.pairs: Counter[tuple[str, str]] = Counter()
        for sentence in sentences:
            words = split_word_texts(sentence.lower())
            self.words.update(words)
            self.pairs.update(pairwise(["", *words, ""]))
            self.words[""] += 1
        self.total = max(self.words.total(), 1)
        self.sentences = self.words.pop("", 0)

    def score_fluency(self, text: str, edit: Edit) -> float:
        """Score from 0 to 1 the least common bigram that `edit` would introduce into `text`."""
        before = text[max(edit.start - _CONTEXT_CHARACTERS, 0) : edit.start]
        after = text[edit.end : edit.end + _CONTEXT_CHARACTERS]
        source_bigrams, target_bigrams = (
            set(pairwise(["", *split_word_texts(f"{before}{middle}{after}".lower()), ""]))
            for middle in (text[edit.start : edit.end], edit.replacement)
        )
        return min(
            (
                min(self._compute_lift(*pair) / _FLUENT_LIFT, 1)
                for pair in target_bigrams - source_bigrams
            ),
            default=1,
        )

    def _compute_lift(self, first: str, second: str) -> float:
        a, b = (self.words[word] if word else self.sentences for word in (first, second))
        return (self.pairs[first, second] + _SMOOTHING) / (a * b / self.total + _SMOOTHING)
