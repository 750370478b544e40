"""A sentence's state between rounds, and the selection of its candidates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from gecfix.edits.candidate import Candidate
from gecfix.edits.edit import Edit
from gecfix.pipeline.levels import ScoredCandidate, Thresholds, select_candidates
from gecfix.pipeline.model_input import ModelInput
from gecfix.pipeline.rounds import CorrectedSentence, Correction
from gecfix.settings import Level

type ThresholdGetter = Callable[[str], Thresholds]  # by language code


@dataclass(slots=True)
class SentenceState:
    """The corrections of `model_input` so far, and the candidates of its current `text`."""

    model_input: ModelInput
    corrected: CorrectedSentence
    text: str  # `corrected.text`
    candidates: list[ScoredCandidate] = field(default_factory=list)  # of `text`
    rejected: list[Candidate] = field(default_factory=list)  # of `text`, by filters
    # By the edits of an accepted correction. All are in the offsets of `model_input`.
    alternatives: dict[tuple[Edit, ...], list[Correction]] = field(default_factory=dict)
    visited: set[str] = field(default_factory=set)


@dataclass
class CandidateSelector:
    """Selects candidates with one document's `level`, `selected_rules` and prior.

    Attributes:
        odds_factors: The document prior by language code, after the first round.
    """

    level: Level
    selected_rules: set[str]
    odds_factors: dict[str, float] = field(default_factory=dict)

    def get_allowed_candidates(self, state: SentenceState) -> list[ScoredCandidate]:
        """Return the candidates of `state` whose rules are all selected."""
        return [c for c in state.candidates if self.selected_rules.issuperset(c.rules)]

    def select_candidates(
        self,
        state: SentenceState,
        get_thresholds: ThresholdGetter,
        level: Level,
        odds_factor: float,
    ) -> list[ScoredCandidate]:
        """Return the candidates of `state` that pass `level` at `odds_factor`."""
        allowed = self.get_allowed_candidates(state)
        thresholds = get_thresholds(state.model_input.language.code) if allowed else {}
        return select_candidates(state.text, allowed, thresholds, level, odds_factor)

    def map_corrections(
        self,
        state: SentenceState,
        candidates: Sequence[ScoredCandidate],
        level: Level | None = None,
        odds_factor: float | None = None,
    ) -> list[Correction]:
        """Map `candidates` to the original sentence. The defaults are the document's values."""
        odds_factor = odds_factor or self.odds_factors[state.model_input.language.code]
        return [
            Correction(
                tuple(state.corrected.map_edit(edit)[0] for edit in scored.candidate.edits),
                scored.compute_confidence(level or self.level, odds_factor),
            )
            for scored in candidates
        ]
