"""A clean Chinese sentence as characters and as jieba words."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from jieba import posseg

from gecfix.edits.edit import Edit
from gecfix.edits.words import HAN_CHARACTER
from gecfix.languages.noise.corrupter import Corruption, choose_by_frequency, sample_items
from gecfix.languages.zh.noise.resources import NAME_POS_TAGS, ChineseResources


class SegmentedWord(NamedTuple):
    """A jieba word, or one character of it."""

    text: str
    start: int
    pos_tag: str  # jieba's part of speech

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def replace(self, replacement: str, weight: float = 1.0) -> Corruption:
        """Replace this word with `replacement`."""
        return Corruption(Edit(self.start, self.end, replacement), weight)


@lru_cache(maxsize=1)  # a sentence is checked for faults, and then corrupted
def segment_words(text: str) -> list[SegmentedWord]:
    """Return the words of `text`, with their POS tags."""
    words: list[SegmentedWord] = []
    for word, pos_tag in posseg.cut(text, HMM=False):
        words.append(SegmentedWord(word, words[-1].end if words else 0, pos_tag))
    return words


class ChineseSentence:
    """The words of `text`. `words` holds those that noise may change."""

    def __init__(self, text: str, rng: Random, resources: ChineseResources) -> None:
        self.text, self.rng, self.resources = text, rng, resources
        self.tokens = segment_words(text)
        # Nobody could tell that a rare name is misspelt, so names stay.
        self.words = [
            word
            for word in self.tokens
            if HAN_CHARACTER.match(word.text)
            and not (
                word.pos_tag.startswith(NAME_POS_TAGS)
                and resources.word_counts.get(word.text, 0) < 1000
            )
        ]

    def iterate_adjacent_words(self) -> Iterator[tuple[SegmentedWord, SegmentedWord]]:
        """Yield each pair of `words` with nothing between them."""
        return ((a, b) for a, b in zip(self.words, self.words[1:]) if a.end == b.start)

    def sample_characters(self) -> list[SegmentedWord]:
        """Return a few random characters of `words`."""
        characters = [
            SegmentedWord(character, word.start + offset, word.pos_tag)
            for word in self.words
            for offset, character in enumerate(word.text)
        ]
        return sample_items(self.rng, characters)

    def replace_from_options(
        self,
        word: SegmentedWord,
        options: Sequence[str],
        counts: Mapping[str, int],
        weight: float = 1.0,
    ) -> Iterator[Corruption]:
        """Replace a word, more often with a common option than a rare one."""
        others = [option for option in options if option != word.text]
        if erroneous := choose_by_frequency(self.rng, others, counts):
            # Nobody writes a rare word for one that they use all the time.
            rarity = min(30 * counts[erroneous] / max(counts.get(word.text, 0), 1), 1)
            yield word.replace(erroneous, weight * rarity)
