"""A proposed correction, with the evidence that the scorer weighs."""

import math
from dataclasses import dataclass, field

from gecfix.edits.edit import Edit
from gecfix.edits.words import split_word_texts

_MIN_PROBABILITY = 0.001  # int8 inference does not resolve smaller ones


@dataclass(slots=True)
class Candidate:
    """One correction of a sentence.

    Attributes:
        edits: Sorted edits that are applied together or not at all.
        features: Named evidence. A missing feature counts as 0. The names are keys of the fitted
            scorer in a manifest, so they never change.
        is_joint: The model produced it in one output with the sentence's other joint candidates,
            so it is known to be compatible with them.
    """

    edits: list[Edit]
    features: dict[str, float] = field(default_factory=dict)
    is_joint: bool = False

    @property
    def start(self) -> int:
        return self.edits[0].start

    @property
    def end(self) -> int:
        return self.edits[-1].end

    def overlaps(self, other: Candidate) -> bool:
        """Return whether one of the edits overlaps an edit of `other`."""
        return any(edit.overlaps(other_edit) for edit in self.edits for other_edit in other.edits)

    def count_words_between(self, other: Candidate, sentence: str) -> int:
        """Return the number of tokens of `sentence` that separate this candidate from `other`."""
        between = sentence[min(self.end, other.end) : max(self.start, other.start)]
        return len(split_word_texts(between))

    def set_probabilities(self, **probabilities: float) -> None:
        """Store `probabilities` as features: log odds, scaled so that 0 is 0 and 1 is 2."""
        limit = math.log((1 - _MIN_PROBABILITY) / _MIN_PROBABILITY)
        for name, value in probabilities.items():
            clipped = min(max(float(value), _MIN_PROBABILITY), 1 - _MIN_PROBABILITY)
            self.features[name] = round(1 + math.log(clipped / (1 - clipped)) / limit, 3)
