"""Candidate features from a tagger's error probabilities, before and after the correction."""

from collections.abc import Sequence
from typing import NamedTuple

from gecfix.edits.candidate import Candidate

NEARBY_POSITIONS = 3  # on each side of a candidate


class ErrorProfile(NamedTuple):
    """A sentence's error probabilities by position, and the positions that a candidate covers."""

    probabilities: Sequence[float]
    first: int
    last: int  # inclusive

    @property
    def inside(self) -> float:
        return max(self.probabilities[self.first : self.last + 1], default=0)

    @property
    def nearby(self) -> list[float]:
        before = self.probabilities[max(self.first - NEARBY_POSITIONS, 0) : self.first]
        return [*before, *self.probabilities[self.last + 1 : self.last + 1 + NEARBY_POSITIONS]]

    @property
    def elsewhere(self) -> float:
        outside = [*self.probabilities[: self.first], *self.probabilities[self.last + 1 :]]
        return max(outside, default=0)


def set_error_features(candidate: Candidate, source: ErrorProfile, output: ErrorProfile) -> None:
    """Describe how `candidate` changes the error probabilities from `source` to `output`."""
    candidate.set_probabilities(
        error=source.inside,
        error_nearby=max(source.nearby, default=0),
        error_elsewhere=source.elsewhere,
        residual=output.inside,
        residual_nearby=max(output.nearby, default=0),
    )
    reduction = source.inside + sum(source.nearby) - output.inside - sum(output.nearby)
    candidate.features["error_reduction"] = round(min(max(reduction, -1), 2), 3)
