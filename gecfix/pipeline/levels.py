"""Levels: which scored candidates of a sentence are reported."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gecfix.edits.candidate import Candidate
from gecfix.pipeline.prior import scale_odds
from gecfix.pipeline.scoring import CandidateScore
from gecfix.settings import Level

type Thresholds = Mapping[str, Mapping[str, float]]

LEVELS: tuple[Level, ...] = ("safe", "standard", "thorough")
_UNCALIBRATED_THRESHOLDS = {"safe": 0.95, "standard": 0.75, "thorough": 0.4}
# Below 1, because several corrections can be acceptable while the scorer's data lists one.
CORRECTION_EXPONENT = 0.75
_GROUP_BONUS = 0.05  # confidence by which a whole correction may trail one of its parts and win
# Independent candidates this close, or that both change number, may fix the same error twice.
_MIN_INDEPENDENT_GAP = 3
_NUMBER_RULES = frozenset(("agreement", "noun-number"))


@dataclass(slots=True)
class ScoredCandidate:
    """A candidate that every filter allows, with one rule name for each of its edits."""

    candidate: Candidate
    rules: list[str]
    score: CandidateScore

    def compute_confidence(self, level: Level, odds_factor: float) -> float:
        """Combine the two probabilities. The document's `odds_factor` never applies at `safe`."""
        error_probability, correction_probability = self.score
        if level != "safe":
            error_probability = scale_odds(error_probability, odds_factor)
        return float(error_probability * correction_probability**CORRECTION_EXPONENT)


def get_threshold(thresholds: Thresholds, level: Level, rule: str) -> float:
    """Return the confidence that an edit of `rule` needs at `level`."""
    table = thresholds.get(level, {})
    return table.get(rule, table.get("default", _UNCALIBRATED_THRESHOLDS[level]))


def select_candidates(
    sentence: str,
    candidates: Sequence[ScoredCandidate],
    thresholds: Thresholds,
    level: Level,
    odds_factor: float,
) -> list[ScoredCandidate]:
    """Return the best compatible `candidates` that pass `level` or a stricter level.

    Args:
        sentence: The text that the candidates refer to.
        candidates: Its candidates.
        thresholds: The model's thresholds by level.
        level: The level to apply.
        odds_factor: The document prior.
    """

    def compute_margin(scored: ScoredCandidate) -> float:
        return max(
            scored.compute_confidence(name, odds_factor)
            - max(get_threshold(thresholds, name, rule) for rule in scored.rules)
            for name in LEVELS[: LEVELS.index(level) + 1]
        )

    def compute_rank(scored: ScoredCandidate) -> float:
        bonus = _GROUP_BONUS * (len(scored.candidate.edits) > 1)
        return scored.compute_confidence(level, odds_factor) + bonus

    selected: list[ScoredCandidate] = []
    for scored in sorted(candidates, key=compute_rank, reverse=True):
        if compute_margin(scored) >= 0 and not any(
            _candidates_conflict(sentence, scored, other) for other in selected
        ):
            selected.append(scored)
    return selected


def _candidates_conflict(sentence: str, first: ScoredCandidate, second: ScoredCandidate) -> bool:
    """The loser of a conflict is proposed again in the next round, if it is still needed."""
    gap = first.candidate.count_words_between(second.candidate, sentence)
    if gap and first.candidate.is_joint and second.candidate.is_joint:
        return False
    both_change_number = all(_NUMBER_RULES.intersection(c.rules) for c in (first, second))
    return gap < _MIN_INDEPENDENT_GAP or both_change_number
