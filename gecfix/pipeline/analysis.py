"""Split one document into sentences, and run its rounds of candidates."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence

from gecfix.edits.candidate import Candidate
from gecfix.edits.edit import apply_edits
from gecfix.finding import Finding
from gecfix.languages import detect_language, detect_script
from gecfix.languages.document_statistics import DocumentStatistics
from gecfix.languages.filters import EditContext, find_rejecting_filters
from gecfix.languages.rule_classifier import classify_edit
from gecfix.markup.readers import read_prose
from gecfix.markup.sentences import split_sentences
from gecfix.pipeline.alternatives import (
    select_alternatives,
)
from gecfix.pipeline.assembly import DocumentFindings, FindingAssembler
from gecfix.pipeline.corrector import Corrector
from gecfix.pipeline.levels import ScoredCandidate
from gecfix.pipeline.model_input import ModelInput
from gecfix.pipeline.prior import estimate_odds_factor
from gecfix.pipeline.rounds import CorrectedSentence, Correction
from gecfix.pipeline.scoring import collect_features
from gecfix.pipeline.selection import CandidateSelector, SentenceState, ThresholdGetter
from gecfix.rules import RULES
from gecfix.settings import Level, Settings, Syntax

type CandidateTable = Mapping[str, Mapping[str, list[Candidate]]]  # by language code, then text

_logger = logging.getLogger(__name__)
_MIN_SKIPPED_LETTERS = 12  # a shorter unsupported sentence is likely a label or code


class DocumentAnalysis:
    """Parses `text` in `syntax`. The caller supplies candidates until `pending` is empty.

    Attributes:
        model_inputs: The sentences in a supported and selected language.
    """

    def __init__(self, text: str, syntax: Syntax, settings: Settings) -> None:
        self.syntax, self.settings = syntax, settings
        self.prose = read_prose(text, syntax, settings.text_macros)
        self.skipped_sentence_count = 0
        self._unsupported_inputs: list[ModelInput] = []
        self.model_inputs = list(self._build_model_inputs())
        dictionary = frozenset(word.lower().replace("’", "'") for word in settings.words)
        sentences = [model_input.sentence for model_input in self.model_inputs]
        self.statistics = DocumentStatistics(text, sentences, dictionary)
        self._states = [
            SentenceState(model_input, CorrectedSentence(model_input.text), model_input.text)
            for model_input in self.model_inputs
        ]
        self._pending = self._states
        self._selector = CandidateSelector(
            settings.level, set(settings.select or RULES) - set(settings.ignore)
        )
        self._assembler = FindingAssembler(
            self.prose,
            syntax,
            settings,
            self.statistics,
            self._selector,
            self._states,
            self._unsupported_inputs,
        )

    @property
    def odds_factors(self) -> dict[str, float]:
        """The document prior by language code, after the first round."""
        return self._selector.odds_factors

    @property
    def pending(self) -> list[tuple[str, str]]:
        """The language code and current text of each sentence that needs candidates."""
        return [(state.model_input.language.code, state.text) for state in self._pending]

    def score_pending(
        self, table: CandidateTable, get_corrector: Callable[[str], Corrector]
    ) -> None:
        """Filter and score the candidates in `table` for the `pending` sentences."""
        for state in self._pending:
            code = state.model_input.language.code
            state.candidates = self.score_candidates(
                state.model_input, state.text, table[code][state.text], get_corrector(code)
            )
            scored_ids = {id(scored.candidate) for scored in state.candidates}
            state.rejected = [c for c in table[code][state.text] if id(c) not in scored_ids]
        self._selector.odds_factors = self.odds_factors or self._estimate_odds_factors()

    def apply_pending(self, get_thresholds: ThresholdGetter) -> None:
        """Apply the scored candidates that pass the level. Changed sentences stay `pending`."""
        self._pending = [s for s in self._pending if self._apply_candidates(s, get_thresholds)]

    def score_candidates(
        self,
        model_input: ModelInput,
        text: str,
        candidates: Sequence[Candidate],
        corrector: Corrector,
    ) -> list[ScoredCandidate]:
        """Score the `candidates` of `text`, a version of `model_input`, that no filter rejects."""
        results = []
        for candidate in candidates:
            rules = [classify_edit(text, edit, model_input.language) for edit in candidate.edits]
            if name := next(self.find_filters(model_input, text, candidate, rules), None):
                _log_rejection(text, candidate, f"the filter {name}")
            else:
                score = corrector.score_features(collect_features(text, candidate, rules))
                results.append(ScoredCandidate(candidate, rules, score))
        return results

    def find_filters(
        self, model_input: ModelInput, text: str, candidate: Candidate, rules: Sequence[str]
    ) -> Iterator[str]:
        """Yield the names of the filters that reject an edit of `candidate`, which has `rules`."""
        for edit, rule in zip(candidate.edits, rules, strict=True):
            context = EditContext(
                text,
                edit,
                rule,
                model_input.sentence,
                self.statistics,
                self.syntax,
                candidate,
            )
            yield from find_rejecting_filters(context, model_input.language)

    def collect_findings(self, get_thresholds: ThresholdGetter) -> DocumentFindings:
        """Return the findings of the finished rounds."""
        return self._assembler.collect_findings(get_thresholds, self.skipped_sentence_count)

    def preview_findings(
        self, get_thresholds: ThresholdGetter, level: Level, odds_factor: float | None = None
    ) -> list[Finding]:
        """Return what the unapplied candidates would add at `level` and `odds_factor`."""
        return self._assembler.preview_findings(get_thresholds, level, odds_factor)

    def _build_model_inputs(self) -> Iterator[ModelInput]:
        for block in self.prose.blocks:
            for sentence in split_sentences(block):
                text = sentence.mapped_text.text
                language = detect_language(text, block.mapped_text.text)
                if language and self.settings.language in ("auto", language.code):
                    yield ModelInput(sentence, language, language.normalize_quotes(text))
                else:
                    script = detect_script(text)
                    if self.settings.language in ("auto", script.code):
                        normalized = script.normalize_quotes(text)
                        self._unsupported_inputs.append(ModelInput(sentence, script, normalized))
                    # A letter outside ASCII counts twice, as Han text needs far fewer.
                    letter_count = sum(2 - c.isascii() for c in text if c.isalpha())
                    self.skipped_sentence_count += letter_count >= _MIN_SKIPPED_LETTERS

    def _estimate_odds_factors(self) -> dict[str, float]:
        probabilities: dict[str, list[float]] = {}
        for state in self._states:
            highest = max((c.score.error_probability for c in state.candidates), default=0)
            probabilities.setdefault(state.model_input.language.code, []).append(highest)
        return {code: estimate_odds_factor(values) for code, values in probabilities.items()}

    def _record_alternatives(self, state: SentenceState, best: ScoredCandidate) -> None:
        output = apply_edits(state.text, best.candidate.edits)
        others = [
            other
            for other in select_alternatives(
                state.text, best, self._selector.get_allowed_candidates(state)
            )
            if apply_edits(state.text, other.candidate.edits) != output
        ]
        if others and len(best.candidate.edits) == 1:
            correction, *alternatives = self._selector.map_corrections(state, [best, *others])
            state.alternatives[correction.edits] = alternatives

    def _apply_candidates(self, state: SentenceState, get_thresholds: ThresholdGetter) -> bool:
        """Return whether the sentence changed into a text that needs another round."""
        level = self.settings.level
        odds_factor = self.odds_factors[state.model_input.language.code]
        if not (
            selected := self._selector.select_candidates(state, get_thresholds, level, odds_factor)
        ):
            for scored in state.candidates if _logger.isEnabledFor(logging.DEBUG) else ():
                confidence = scored.compute_confidence(level, odds_factor)
                is_selected = self._selector.selected_rules.issuperset(scored.rules)
                cause = f"the level, at confidence {confidence:.2f}"
                _log_rejection(state.text, scored.candidate, cause if is_selected else "its rule")
            return False
        state.visited.add(state.text)
        for scored in selected:
            self._record_alternatives(state, scored)
        state.corrected.add_corrections(
            [
                Correction(tuple(c.candidate.edits), c.compute_confidence(level, odds_factor))
                for c in selected
            ]
        )
        state.text, state.candidates = state.corrected.text, []
        return bool(state.text.strip()) and state.text not in state.visited


def _log_rejection(text: str, candidate: Candidate, cause: str) -> None:
    changes = (f'"{text[e.start : e.end]}" to "{e.replacement}"' for e in candidate.edits)
    _logger.debug("%s rejected %s in: %s", cause, " and ".join(changes), text)
