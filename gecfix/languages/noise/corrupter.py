"""Draw errors for a clean sentence from a weighted mix of noise kinds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Annotated, NamedTuple

import msgspec

from gecfix.edits.edit import Edit, apply_edits
from gecfix.languages.noise.ngram_counts import NgramCounts

Probability = Annotated[float, msgspec.Meta(ge=0, le=1)]
PATTERN_TRANSFER = "pattern_transfer"  # the noise kind that every language has
_ATTEMPTS_PER_ERROR = 6
_FREQUENCY_EXPONENT = 0.6  # flattens the distribution of `choose_by_frequency`


class Noise(msgspec.Struct):
    """A recipe's `[noise.NAME]` table.

    Attributes:
        mix: The weight of each noise kind.
        rates: Errors per word. One rate is drawn for each sentence, and 0 leaves it correct.
        join_rate: The share of short sentences that get a second one, for run-on errors.
        split_rate: The share of compound sentences that are split in two, for run-on errors.
        fluency: How strongly to prefer errors whose token bigrams are common in clean text.
    """

    mix: Annotated[dict[str, Annotated[float, msgspec.Meta(ge=0)]], msgspec.Meta(min_length=1)]
    rates: Annotated[tuple[Probability, ...], msgspec.Meta(min_length=1)] = (0.0, 0.05, 0.1, 0.2)
    join_rate: Probability = msgspec.field(default=0.0, name="join")
    split_rate: Probability = msgspec.field(default=0.0, name="part")
    fluency: Probability = 0.0


class Corruption(NamedTuple):
    """An edit that introduces an error, and its weight among those of the same noise kind."""

    edit: Edit
    weight: float = 1.0


@dataclass
class Corrupter[ParsedSentence]:
    """One language's generator of synthetic errors.

    Attributes:
        parse_sentence: Analyzes a sentence once for all the functions in `kinds`.
        kinds: For each noise kind, the function that lists its possible corruptions.
        count_words: The sentence length that `Noise.rates` refers to.
        ngram_counts: Frequencies for `Noise.fluency`.
        has_error: Detects sentences of the clean text that are unfit as targets.
        split_clauses: Turns a compound sentence into two sentences, where it can.
        transfer_patterns: Draws a corruption of the `pattern_transfer` kind.
    """

    parse_sentence: Callable[[str, Random], ParsedSentence]
    kinds: Mapping[str, Callable[[ParsedSentence], Iterable[Corruption]]]
    count_words: Callable[[str], int]
    ngram_counts: NgramCounts
    has_error: Callable[[str], bool] = field(default=lambda sentence: False)
    split_clauses: Callable[[str], str] = field(default=lambda sentence: sentence)
    transfer_patterns: Callable[[str, Random], Iterable[Corruption]] = field(default=lambda *_: ())

    @property
    def kind_names(self) -> set[str]:
        return {*self.kinds, PATTERN_TRANSFER}

    def __call__(self, sentence: str, noise: Noise, rng: Random) -> str:
        """Return `sentence` with errors drawn from `noise`."""
        rate = rng.choice(noise.rates)
        if not rate:
            return sentence
        error_count = max(1, sum(rng.random() < rate for _ in range(self.count_words(sentence))))
        parsed: ParsedSentence | None = None
        edits: list[Edit] = []
        attempt_count = round(_ATTEMPTS_PER_ERROR * error_count * (1 + 2 * noise.fluency))
        for kind in rng.choices(list(noise.mix), list(noise.mix.values()), k=attempt_count):
            options: Iterable[Corruption]
            if kind == PATTERN_TRANSFER:
                options, fluency = self.transfer_patterns(sentence, rng), 0.0
            else:
                parsed = parsed or self.parse_sentence(sentence, rng)
                options, fluency = self.kinds[kind](parsed), noise.fluency
            edit = _choose_edit(options, edits, rng)
            if edit and self._passes_fluency(sentence, edit, fluency, rng):
                edits.append(edit)
                if len(edits) == error_count:
                    break
        return " ".join(apply_edits(sentence, edits).split()) or sentence

    def _passes_fluency(self, sentence: str, edit: Edit, fluency: float, rng: Random) -> bool:
        # Omissions depend less on how the remaining words read.
        exponent = fluency if edit.replacement else fluency / 2
        return not exponent or (
            rng.random() <= self.ngram_counts.score_fluency(sentence, edit) ** exponent
        )


def _choose_edit(options: Iterable[Corruption], edits: Sequence[Edit], rng: Random) -> Edit | None:
    """Draw an option that avoids `edits`. If the weights sum to under 1, there may be none."""
    options = list(options)
    for other in edits:
        options = [
            option
            for option in options
            if (option.edit.start >= other.end or option.edit.end <= other.start)
            and option.edit.start != other.start
        ]
    weights = [option.weight for option in options]
    return rng.choices(options, weights)[0].edit if rng.random() < sum(weights) else None


def sample_items[Item](rng: Random, items: Sequence[Item], max_count: int = 4) -> list[Item]:
    """Return up to `max_count` random `items`, where listing corruptions for all is too slow."""
    return rng.sample(items, min(max_count, len(items)))


def choose_by_frequency(rng: Random, options: Sequence[str], counts: Mapping[str, int]) -> str:
    """Return one of `options`, weighted by `counts`; or "" if none has a count."""
    weights = [counts.get(option, 0) ** _FREQUENCY_EXPONENT for option in options]
    return rng.choices(options, weights)[0] if any(weights) else ""
