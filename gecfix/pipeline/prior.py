"""The document prior: the same evidence means more in a text that has many errors."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class PriorOptions:
    """How a document's share of erroneous sentences scales the odds of an error.

    Attributes:
        neutral_rate: The share at which the scorer's probabilities stand unchanged.
        pseudo_count: Sentences at `neutral_rate` that smooth the share of a short text.
        exponent: Damps the ratio between the document's odds and the neutral ones.
        max_odds_factor: The upper bound of the result.
    """

    neutral_rate: float = 0.3
    pseudo_count: float = 6
    exponent: float = 0.75
    max_odds_factor: float = 2.5


PRIOR_OPTIONS = PriorOptions()


def estimate_odds_factor(
    error_probabilities: Sequence[float], options: PriorOptions = PRIOR_OPTIONS
) -> float:
    """Return the factor for a document, from each sentence's highest `error_probabilities`."""
    # Squaring keeps the many weak candidates of a clean text from adding up.
    error_count = sum(probability**2 for probability in error_probabilities)
    smoothed_count = error_count + options.pseudo_count * options.neutral_rate
    rate = smoothed_count / (len(error_probabilities) + options.pseudo_count)
    odds_ratio = rate / (1 - rate) * (1 - options.neutral_rate) / options.neutral_rate
    return float(min(odds_ratio**options.exponent, options.max_odds_factor))


def scale_odds(probability: float, factor: float) -> float:
    """Return `probability` with its odds multiplied by `factor`."""
    return probability * factor / (probability * factor + 1 - probability)
