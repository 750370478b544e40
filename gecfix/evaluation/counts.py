"""Precision, recall and F-scores over edits."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

# Each edit's type, once for each time that it is listed: ChERRANT lists and counts some twice.
TypedEdits = Mapping[Hashable, Sequence[str]]


class Counts(NamedTuple):
    """Edit counts. Precision and recall are percentages."""

    true_positives: int = 0
    false_positives: int = 0
    false_negatives: int = 0

    def add_counts(self, other: Counts) -> Counts:
        """Return the sum with `other`."""
        return Counts(*(a + b for a, b in zip(self, other, strict=True)))

    @property
    def precision(self) -> float:
        return (
            100 * self.true_positives / (self.true_positives + self.false_positives)
            if self.false_positives
            else 100.0
        )

    @property
    def recall(self) -> float:
        return (
            100 * self.true_positives / (self.true_positives + self.false_negatives)
            if self.false_negatives
            else 100.0
        )

    def compute_f_score(self, beta: float = 0.5) -> float:
        """Return the F-score for `beta`, as a percentage."""
        weighted = beta**2 * self.precision + self.recall
        return (1 + beta**2) * self.precision * self.recall / weighted if weighted else 0.0


def compare_edits(predicted: Iterable[Hashable], gold: Iterable[Hashable]) -> Counts:
    """Count the `predicted` edits against the `gold` ones."""
    predicted, gold = set(predicted), set(gold)
    return Counts(len(predicted & gold), len(predicted - gold), len(gold - predicted))


@dataclass
class CorpusScorer:
    """Scores a corpus as the M2 scorer, ERRANT and ChERRANT all do.

    Each sentence counts against the annotator who gives the best running F0.5.
    """

    total: Counts = field(default_factory=Counts)
    outcomes: Counter[tuple[str, int]] = field(default_factory=Counter)

    def add(self, options: Sequence[tuple[TypedEdits, TypedEdits]]) -> None:
        """Score a sentence. `options` has the predicted and gold edits for each annotator."""

        def rank_outcomes(outcomes: Counter[tuple[str, int]]) -> tuple[float, int, int, int]:
            counts = _sum_outcomes(outcomes)
            return (
                round(self.total.add_counts(counts).compute_f_score(), 2),
                counts.true_positives,
                -counts.false_positives,
                -counts.false_negatives,
            )

        best = max(
            (_count_outcomes(predicted, gold) for predicted, gold in options), key=rank_outcomes
        )
        self.total = self.total.add_counts(_sum_outcomes(best))
        self.outcomes += best

    def group_by_type(self) -> dict[str, Counts]:
        """Return the counts for each edit type."""
        kinds = sorted({kind for kind, _ in self.outcomes})
        return {
            kind: Counts(*(self.outcomes[kind, column] for column in range(3))) for kind in kinds
        }


def _count_outcomes(predicted: TypedEdits, gold: TypedEdits) -> Counter[tuple[str, int]]:
    """Counts by type and by column of `Counts`."""
    outcomes = Counter(
        (kind, 0 if edit in predicted else 2) for edit in gold for kind in gold[edit]
    )
    return outcomes + Counter(
        (kind, 1) for edit in predicted if edit not in gold for kind in predicted[edit]
    )


def _sum_outcomes(outcomes: Counter[tuple[str, int]]) -> Counts:
    return Counts(
        *(sum(n for key, n in outcomes.items() if key[1] == column) for column in range(3))
    )
