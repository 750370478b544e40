"""Error-pattern transfer: repeat the errors of corrected sentences in clean text.

A pattern is an edit with the smallest context in which its erroneous n-gram is much rarer in clean
text than its correct n-gram. That makes it likely to be an error wherever it is applied.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from gecfix.edits.alignment import merge_adjacent_changes
from gecfix.edits.edit import Edit
from gecfix.edits.words import Word, match_case, split_word_texts, split_words
from gecfix.languages.base import Language
from gecfix.languages.noise.corrupter import Corruption

type Ngram = tuple[str, ...]

_BOUNDARY = ""  # the token before and after a sentence
_PUNCTUATION = frozenset(",.;?-，。、？")


@dataclass(frozen=True)
class PatternOptions:
    """Limits on the patterns that are learned.

    Attributes:
        max_edit_tokens: Longest erroneous or correct side of an edit.
        max_frequency_ratio: Highest frequency of the erroneous n-gram in clean text, relative to
            the correct n-gram.
        context_sizes: The numbers of left and right context tokens to try, smallest first. All
            passing contexts of the first size that has one are used.
        count_exponent: A pattern seen n times is drawn n ** count_exponent times as often as one
            seen once, however common its correct n-gram is.
    """

    max_edit_tokens: int = 5
    max_frequency_ratio: float = 0.03
    context_sizes: Sequence[Sequence[tuple[int, int]]] = (
        ((0, 0),),
        ((1, 0), (0, 1)),
        ((1, 1), (2, 0), (0, 2)),
    )
    count_exponent: float = 0.7


class Pattern(NamedTuple):
    """`left + correct + right` is miswritten as `left + erroneous + right`. All are lower case."""

    left: Ngram
    erroneous: Ngram
    correct: Ngram
    right: Ngram

    @property
    def correct_ngram(self) -> Ngram:
        return self.left + self.correct + self.right

    @property
    def erroneous_ngram(self) -> Ngram:
        return self.left + self.erroneous + self.right

    def trim_context(self, left_size: int, right_size: int) -> Pattern:
        """Return the pattern with `left_size` and `right_size` tokens of context."""
        return self._replace(
            left=self.left[max(len(self.left) - left_size, 0) :], right=self.right[:right_size]
        )


class NgramMatcher:
    """Finds the occurrences of a fixed set of n-grams in a token sequence."""

    def __init__(self, ngrams: Iterable[Ngram]) -> None:
        self._trie: dict[str | None, Any] = {}
        for ngram in ngrams:
            node = self._trie
            for token in ngram:
                node = node.setdefault(token, {})
            node[None] = ngram

    def find_ngrams(self, tokens: Sequence[str]) -> Iterator[tuple[int, Ngram]]:
        """Yield the start index and the n-gram of each occurrence in `tokens`."""
        for start in range(len(tokens)):
            node = self._trie
            for token in tokens[start:]:
                if token not in node:
                    break
                node = node[token]
                if None in node:
                    yield start, node[None]


class PatternTable:
    """The patterns of a set of corrected sentences, indexed by their correct n-gram.

    Args:
        language: The language of the sentences.
        pairs: Erroneous and corrected sentences.
        clean_sentences: The text in which n-gram frequencies are counted.
        options: Limits on the patterns.
    """

    def __init__(
        self,
        language: Language,
        pairs: Iterable[tuple[str, str]],
        clean_sentences: Iterable[str],
        options: PatternOptions = PatternOptions(),
    ) -> None:
        self._language, self._options = language, options
        edits = Counter(edit for pair in pairs for edit in self._extract_edits(*pair))
        frequencies, sentence_count = self._count_ngrams(edits, clean_sentences if edits else ())
        shares: defaultdict[Pattern, float] = defaultdict(float)
        for edit, count in edits.items():
            patterns = self._select_contexts(edit, frequencies)
            for pattern in patterns:
                shares[pattern] += count / len(patterns)
        # At this scale, the weights of an average sentence's corruptions sum to 1 at most.
        scale = sentence_count / max(sum(n**options.count_exponent for n in shares.values()), 1)
        self.patterns: dict[Ngram, dict[Pattern, float]] = {}
        for pattern, count_share in shares.items():
            weight = (
                scale * count_share**options.count_exponent / frequencies[pattern.correct_ngram]
            )
            self.patterns.setdefault(pattern.correct_ngram, {})[pattern] = min(weight, 1)
        self._total_weights = {ngram: sum(row.values()) for ngram, row in self.patterns.items()}
        self._matcher = NgramMatcher(self.patterns)

    def draw_corruption(self, sentence: str, rng: Random) -> list[Corruption]:
        """Draw one pattern that matches the clean `sentence`; it gets the weight of all of them."""
        matches = list(self._matcher.find_ngrams(_tokenize(sentence)))
        if not matches:
            return []
        totals = [self._total_weights[ngram] for _, ngram in matches]
        ((start, ngram),) = rng.choices(matches, totals)
        (pattern,) = rng.choices(list(self.patterns[ngram]), list(self.patterns[ngram].values()))
        edit = self._build_edit(split_words(sentence), start - 1 + len(pattern.left), pattern)
        return [Corruption(edit, sum(totals))] if edit else []

    def _extract_edits(self, source: str, target: str) -> Iterator[Pattern]:
        source_tokens, target_tokens = _tokenize(source), _tokenize(target)
        changes = self._language.align_tokens(source_tokens, target_tokens)
        for start, end, target_start, target_end in merge_adjacent_changes(changes):
            erroneous, correct = source_tokens[start:end], target_tokens[target_start:target_end]
            if max(len(erroneous), len(correct)) <= self._options.max_edit_tokens and all(
                token[:1].isalpha() or token in _PUNCTUATION for token in erroneous + correct
            ):
                left, right = target_tokens[:target_start][-2:], target_tokens[target_end:][:2]
                yield Pattern(*map(tuple, (left, erroneous, correct, right)))

    def _count_ngrams(
        self, edits: Iterable[Pattern], sentences: Iterable[str]
    ) -> tuple[Counter[Ngram], int]:
        matcher = NgramMatcher(
            ngram
            for edit in edits
            for sizes in self._options.context_sizes
            for pattern in (edit.trim_context(*size) for size in sizes)
            for ngram in (pattern.correct_ngram, pattern.erroneous_ngram)
            if ngram
        )
        frequencies: Counter[Ngram] = Counter()
        sentence_count = 0
        for sentence in sentences:
            frequencies.update(ngram for _, ngram in matcher.find_ngrams(_tokenize(sentence)))
            sentence_count += 1
        return frequencies, sentence_count

    def _select_contexts(self, edit: Pattern, frequencies: Counter[Ngram]) -> list[Pattern]:
        for sizes in self._options.context_sizes:
            if patterns := [
                pattern
                for pattern in (edit.trim_context(*size) for size in sizes)
                if pattern.erroneous_ngram
                and frequencies[pattern.erroneous_ngram]
                < self._options.max_frequency_ratio * frequencies[pattern.correct_ngram]
            ]:
                return patterns
        return []

    def _build_edit(self, words: Sequence[Word], first: int, pattern: Pattern) -> Edit | None:
        """Rewrite the tokens from index `first`, and their neighbours, which decide the spacing."""
        last = first + len(pattern.correct)
        if not 0 <= first <= last <= len(words) or not words:
            return None
        if any(word.text[0].isupper() and word.text != "I" for word in words[first or 1 : last]):
            return None  # a name
        left, right = words[max(first - 1, 0) : first], words[last : last + 1]
        left = [word for word in left if word.text[0].isalpha() or word.text in _PUNCTUATION]
        right = [word for word in right if word.text[0].isalpha() or word.text in _PUNCTUATION]
        if len(left) + len(right) < (first > 0) + (last < len(words)):
            return None  # next to a quote, bracket, digit or placeholder
        tokens = [match_case(token, "") for token in pattern.erroneous]
        following = [word.text for word in right]
        if last == 0:
            following = [match_case(text.lower(), "") for text in following]
        text = self._language.join_tokens([*(word.text for word in left), *tokens, *following])
        covered = [*left, *words[first:last], *right]
        if first == 0 and words[0].text[0].isupper():
            text = text[:1].upper() + text[1:]
        return Edit(covered[0].start, covered[-1].end, text)


def _tokenize(sentence: str) -> list[str]:
    return [_BOUNDARY, *split_word_texts(sentence.lower()), _BOUNDARY]
