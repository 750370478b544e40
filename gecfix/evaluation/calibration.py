"""Set a level's threshold for each rule from gold data.

A logistic curve maps confidence to the probability that an edit is correct, with an offset for each
rule. The offsets are regularized toward zero, so a rare rule cannot fit its noise. A level is one
cut on that probability, which gives every rule its own threshold.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from gecfix.checker import Checker
from gecfix.evaluation.counts import Counts
from gecfix.evaluation.gold import GoldData
from gecfix.evaluation.metrics import extract_aligned_edits
from gecfix.pipeline.analysis import DocumentAnalysis
from gecfix.rules import MODEL_RULES as RULES
from gecfix.settings import Level

type RuleThresholds = dict[str, float]

_REGULARIZATION = 40.0
_NEWTON_STEPS = 25
_MIN_CONFIDENCE = 0.05  # no level is looser than this


class ScoredEdit(NamedTuple):
    """An edit that the model makes at a threshold up to `confidence`."""

    sentence_index: int
    rule: str
    confidence: float
    references: frozenset[int]  # the indexes of the references that contain it


@dataclass
class CalibrationSample:
    """A model's `edits` of gold sentences, and each sentence's edit count in each reference."""

    edits: list[ScoredEdit]
    reference_sizes: dict[int, list[int]]

    def select_half(self, parity: int) -> CalibrationSample:
        """Return the sentences whose index has `parity`."""
        return CalibrationSample(
            [edit for edit in self.edits if edit.sentence_index % 2 == parity],
            {index: sizes for index, sizes in self.reference_sizes.items() if index % 2 == parity},
        )

    def count_edits(self, thresholds: RuleThresholds) -> Counts:
        """Score the edits that pass `thresholds`, each sentence against its closest reference."""
        edits, true_positives, false_negatives = self._select_edits(thresholds), 0, 0
        matches = Counter(
            (e.sentence_index, reference) for e in edits for reference in e.references
        )
        for index, sizes in self.reference_sizes.items():
            best = max(range(len(sizes)), key=lambda n: (matches[index, n], -sizes[n]))
            true_positives += matches[index, best]
            false_negatives += max(sizes[best] - matches[index, best], 0)
        return Counts(true_positives, len(edits) - true_positives, false_negatives)

    def measure_changed(self, thresholds: RuleThresholds) -> float:
        """Return the percentage of sentences that get an edit at `thresholds`."""
        changed = {edit.sentence_index for edit in self._select_edits(thresholds)}
        return 100 * len(changed) / max(len(self.reference_sizes), 1)

    def _select_edits(self, thresholds: RuleThresholds) -> list[ScoredEdit]:
        return [edit for edit in self.edits if edit.confidence >= thresholds[edit.rule]]


def collect_sample(checker: Checker, gold: GoldData, level: Level) -> CalibrationSample:
    """Check `gold` as one document for one round, with the confidences of `level`."""
    settings = replace(checker.settings, level=level)
    analysis = DocumentAnalysis("\n".join(gold.sources), gold.syntax, settings)
    analysis.score_pending(checker.find_candidates(analysis.pending), checker.get_corrector)
    references = [
        [extract_aligned_edits(source, target, gold.language) for target in targets]
        for source, targets in zip(gold.sources, gold.references, strict=True)
    ]
    edits = []
    for finding in analysis.preview_findings(
        lambda _: {level: {"default": _MIN_CONFIDENCE}}, level
    ):
        index, start = finding.line - 1, finding.column - 1
        source = gold.sources[index]
        output = source[:start] + finding.replacement + source[start + len(finding.original) :]
        for key in extract_aligned_edits(source, output, gold.language):
            matching = frozenset(n for n, keys in enumerate(references[index]) if key in keys)
            edits.append(ScoredEdit(index, finding.rule, finding.confidence, matching))
    return CalibrationSample(edits, dict(enumerate([*map(len, row)] for row in references)))


def build_threshold_grid(samples: Sequence[CalibrationSample]) -> list[RuleThresholds]:
    """Return sets of thresholds for `samples`, from the loosest to the strictest."""
    edits = [edit for sample in samples for edit in sample.edits]
    confidences = np.clip([edit.confidence for edit in edits], 0.002, 0.998)
    indicators = np.array([[1, *(edit.rule == rule for rule in RULES)] for edit in edits], float)
    inputs = np.c_[np.log(confidences / (1 - confidences)), indicators.reshape(-1, 1 + len(RULES))]
    labels = np.array([bool(edit.references) for edit in edits], float)
    initial = np.array([1.0] + [0.0] * (1 + len(RULES)))
    weights = initial.copy()
    for _ in range(_NEWTON_STEPS):
        probabilities = 1 / (1 + np.exp(-inputs @ weights))
        hessian = (inputs.T * probabilities * (1 - probabilities)) @ inputs
        gradient = inputs.T @ (probabilities - labels) + _REGULARIZATION * (weights - initial)
        weights -= 0.7 * np.linalg.solve(hessian + _REGULARIZATION * np.eye(len(weights)), gradient)
    slope, intercept, *offsets = weights.tolist()
    return [
        {
            rule: max(
                round(float(1 / (1 + np.exp((intercept + offset - cut) / max(slope, 0.1)))), 3),
                _MIN_CONFIDENCE,
            )
            for rule, offset in zip(RULES, offsets, strict=True)
        }
        for cut in np.arange(-3, 6, 0.05)
    ]


def choose_thresholds(
    gold_samples: Sequence[CalibrationSample],
    clean_samples: Sequence[CalibrationSample],
    min_precision: float | None,
    max_changed: float,
) -> RuleThresholds:
    """Return the thresholds with the best F0.5, tightened until they meet both limits.

    Args:
        gold_samples: Samples of sentences with errors.
        clean_samples: Samples of correct sentences.
        min_precision: The percentage to reach on each of `gold_samples`, if any.
        max_changed: The percentage of each of `clean_samples` that may get an edit.
    """
    grid = build_threshold_grid([*gold_samples, *clean_samples])
    allowed = [
        thresholds
        for thresholds in grid
        if all(sample.measure_changed(thresholds) <= max_changed for sample in clean_samples)
    ] or grid[-1:]
    counts = [[sample.count_edits(thresholds) for sample in gold_samples] for thresholds in allowed]
    best = max(range(len(allowed)), key=lambda i: sum(c.compute_f_score() for c in counts[i]))
    for thresholds, row in zip(allowed[best:], counts[best:], strict=True):
        if all(count.precision >= (min_precision or 0) for count in row):
            return thresholds
    return allowed[-1]
