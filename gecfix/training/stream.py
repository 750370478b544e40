"""An endless, seeded stream of pairs with fresh noise. Memory does not grow with the corpus."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any

from gecfix.edits.alignment import merge_adjacent_changes
from gecfix.edits.edit import Edit, apply_edits
from gecfix.edits.words import split_word_texts, split_words
from gecfix.errors import GecfixError
from gecfix.languages import LANGUAGES
from gecfix.languages.base import Language
from gecfix.languages.noise.corrupter import PATTERN_TRANSFER, Corrupter, Noise
from gecfix.languages.noise.ngram_counts import NgramCounts
from gecfix.languages.noise.patterns import PatternTable
from gecfix.schema import format_unknown_name
from gecfix.training.corpus import Pair, read_pairs
from gecfix.training.recipe import Recipe, Source, is_held_out

MAX_BIGRAM_LINES = 20_000  # per file, for the vocabulary and for `fluency`
MAX_PATTERN_LINES = 200_000  # per file, for the n-gram frequencies of error patterns
MAX_REJECTED_SAMPLES = 100_000  # consecutive draws, before the data counts as unusable
_MAX_JOINED_CHARACTERS = 90  # only shorter sentences are joined
_CORRECTION_COUNT = 30  # added to a word's frequency each time that it corrects an error


def read_pattern_pairs(recipe: Recipe) -> Iterator[Pair]:
    """Yield the pairs of `recipe.learn_from` that are not held out, normalized for a model."""
    normalize = LANGUAGES[recipe.language].normalize_for_model
    for name in recipe.learn_from:
        for index, pair in enumerate(read_pairs(recipe.resolve_path(name), recipe.language)):
            if not is_held_out(recipe, index) and pair[0] != pair[1]:
                yield normalize(pair[0]), normalize(pair[1])


def create_corrupter(
    recipe: Recipe, ngram_counts: NgramCounts, clean_sentences: Iterable[str]
) -> Corrupter[Any]:
    """Build the corrupter for `recipe`; `clean_sentences` give its patterns' frequencies."""
    language = LANGUAGES[recipe.language]
    confusion_directory = recipe.resolve_path(recipe.confusions) if recipe.confusions else None
    corrupter = language.create_corrupter(ngram_counts, confusion_directory)
    kinds = {kind for noise in recipe.noise.values() for kind in noise.mix}
    for kind in kinds - corrupter.kind_names:
        raise GecfixError(format_unknown_name("kind of noise", kind, corrupter.kind_names))
    if PATTERN_TRANSFER in kinds:
        table = PatternTable(language, read_pattern_pairs(recipe), clean_sentences)
        corrupter.transfer_patterns = table.draw_corruption
    return corrupter


def precorrect_pair(pair: Pair, probability: float, language: Language, rng: Random) -> str:
    """Return the source of `pair`, with each of its errors corrected with `probability`."""
    source_words, target_words = map(split_words, pair)
    tokens = ([word.text for word in words] for words in (source_words, target_words))
    edits = []
    for change in merge_adjacent_changes(language.align_tokens(*tokens)):
        if rng.random() < probability:
            source_span, target_span = (
                (words[first - 1].end if first else 0, words[last].start if words[last:] else None)
                for words, first, last in ((source_words, *change[:2]), (target_words, *change[2:]))
            )
            start, end, _ = slice(*source_span).indices(len(pair[0]))
            edits.append(Edit(start, end, pair[1][slice(*target_span)]))
    return apply_edits(pair[0], edits)


class PairStreams:
    """The training and validation pairs of `recipe`."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.language = recipe, LANGUAGES[recipe.language]
        # Counting reads every file to its end, so a malformed one fails before training starts.
        sources = dict.fromkeys(recipe.sources + recipe.run.validation)
        self.line_counts = {source: sum(1 for _ in self._read_source(source)) for source in sources}
        for source, line_count in self.line_counts.items():
            if line_count < 2:
                condition = " that fit `matching`" if source.matching else ""
                raise GecfixError(
                    f"{recipe.resolve_path(source.path)}: needs two sentences or more{condition}"
                )

    @cached_property
    def ngram_counts(self) -> NgramCounts:
        sentences = self._read_targets(MAX_BIGRAM_LINES)
        return NgramCounts(map(self.language.normalize_for_model, sentences))

    @cached_property
    def corrupter(self) -> Corrupter[Any]:
        sentences = map(self.language.normalize_quotes, self._read_targets(MAX_PATTERN_LINES))
        return create_corrupter(self.recipe, self.ngram_counts, sentences)

    @cached_property
    def vocabulary_counts(self) -> Counter[str]:
        """Word frequencies that rank a tagger's vocabulary, raised for words that fix errors."""
        counts = self.ngram_counts.words.copy()
        for pair in read_pattern_pairs(self.recipe):
            source_words, target_words = (set(split_word_texts(text.lower())) for text in pair)
            counts.update(dict.fromkeys(sorted(target_words - source_words), _CORRECTION_COUNT))
        return counts

    def stream_training_pairs(
        self, sources: Sequence[Source], rng: Random, rank: int, rank_count: int, errors_only: bool
    ) -> Iterator[Pair]:
        """Yield pairs without end. Each `rank` reads its own lines, from a random start."""
        lines = [self._cycle_training_lines(source, rng, rank, rank_count) for source in sources]
        return self._mix_sources(sources, lines, rng, errors_only)

    def sample_validation_pairs(self, sources: Sequence[Source]) -> list[Pair]:
        """Return pairs from `run.validation`, or else from the held-out lines of `sources`."""
        run = self.recipe.run
        sources = run.validation or sources
        lines = list(map(self._cycle_validation_lines, sources))
        pairs = self._mix_sources(sources, lines, Random(0), False)
        return list(islice(pairs, run.validation_examples))

    def _read_targets(self, max_lines: int) -> Iterator[str]:
        for name in dict.fromkeys(source.path for source in self.recipe.sources):
            pairs = read_pairs(self.recipe.resolve_path(name), self.recipe.language, clean=True)
            yield from (target for _, target in islice(pairs, max_lines))

    def _read_source(self, source: Source) -> Iterator[tuple[int, Pair]]:
        """Yield the lines that fit `source.matching`, each with its index in the file."""
        path, pattern = self.recipe.resolve_path(source.path), re.compile(source.matching)
        lines = enumerate(read_pairs(path, self.recipe.language, bool(source.noise)))
        return (line for line in lines if pattern.search(line[1][1])) if source.matching else lines

    def _cycle_validation_lines(self, source: Source) -> Iterator[Pair]:
        lines = self._read_source(source)
        if not self.recipe.run.validation:
            lines = (line for line in lines if is_held_out(self.recipe, line[0]))
        # A file that is too short to have a matching held-out line lends its first line.
        pairs = list(islice(lines, self.recipe.run.validation_examples))
        pairs = pairs or [next(self._read_source(source))]
        while True:
            yield from (pair for _, pair in pairs)

    def _cycle_training_lines(
        self, source: Source, rng: Random, rank: int, rank_count: int
    ) -> Iterator[Pair]:
        line_count = self.line_counts[source]
        start = rng.randrange(line_count)
        is_shared = line_count <= 4 * rank_count
        while True:
            lines = (p for i, p in self._read_source(source) if not is_held_out(self.recipe, i))
            for position, pair in islice(enumerate(lines), start, None):
                if is_shared or position % rank_count == rank:
                    yield pair
            start = 0

    def _mix_sources(
        self, sources: Sequence[Source], lines: list[Iterator[Pair]], rng: Random, errors_only: bool
    ) -> Iterator[Pair]:
        weights, normalize = [s.weight for s in sources], self.language.normalize_for_model
        rejected_count = 0
        while (rejected_count := rejected_count + 1) < MAX_REJECTED_SAMPLES:
            (index,) = rng.choices(range(len(sources)), weights)
            source, (erroneous, target) = sources[index], next(lines[index])
            target = normalize(target)
            erroneous = target if source.noise else normalize(erroneous)
            if len(split_word_texts(erroneous)) > self.recipe.run.max_sentence_words:
                continue
            if source.noise:
                noise = self.recipe.noise[source.noise]
                target = self._vary_sentence_boundaries(target, lines[index], noise, rng)
                if self.corrupter.has_error(target):
                    continue
                erroneous = self.corrupter(target, noise, rng)
            elif source.precorrect:
                pair = erroneous, target
                erroneous = precorrect_pair(pair, source.precorrect, self.language, rng)
            if erroneous and target and not (errors_only and erroneous == target):
                rejected_count = 0
                yield erroneous, target
        raise GecfixError(
            "the data gives no usable pairs; see `longest_sentence` and `errors_only`"
        )

    def _vary_sentence_boundaries(
        self, target: str, lines: Iterator[Pair], noise: Noise, rng: Random
    ) -> str:
        """Split `target` in two, or append the next of `lines`, so that a run-on is possible."""
        if noise.split_rate and rng.random() < noise.split_rate:
            target = self.corrupter.split_clauses(target)
        if len(target) < _MAX_JOINED_CHARACTERS and rng.random() < noise.join_rate:
            second = self.language.normalize_for_model(next(lines)[1])
            if len(second) < _MAX_JOINED_CHARACTERS:
                target += self.language.word_separator + second
        return target
