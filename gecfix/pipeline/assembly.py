"""Assemble a document's findings: corrections, pattern rules, alternatives and unfixable errors."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gecfix.finding import Finding
from gecfix.languages.document_statistics import DocumentStatistics
from gecfix.markup.prose import Prose
from gecfix.pipeline.alternatives import (
    ALTERNATIVE_OPTIONS,
    build_marker_edit,
    select_alternatives,
    select_unfixable,
)
from gecfix.pipeline.finding_builder import (
    FindingBuilder,
    drop_overlaps,
    find_conflicts,
    merge_findings,
)
from gecfix.pipeline.model_input import ModelInput
from gecfix.pipeline.pattern_rules import PatternRules
from gecfix.pipeline.prior import PRIOR_OPTIONS
from gecfix.pipeline.rounds import Correction
from gecfix.pipeline.selection import CandidateSelector, SentenceState, ThresholdGetter
from gecfix.pipeline.structure import filter_structure_preserving
from gecfix.settings import CODE_SYNTAXES, Level, Settings, Syntax


class DocumentFindings(NamedTuple):
    """The cached part of a `Report`; see its fields."""

    findings: list[Finding]
    thorough_findings: list[Finding]
    borderline_findings: list[Finding]
    skipped_sentence_count: int


class FindingAssembler:
    """Reads the state of a document's rounds, and never changes it.

    Args:
        prose: The parsed document.
        syntax: The syntax that `prose` was parsed with.
        settings: The document's settings.
        statistics: The document's statistics.
        selector: The selector that the rounds use.
        states: The sentences in a supported and selected language.
        unsupported_inputs: The other sentences, which only pattern rules read.
    """

    def __init__(
        self,
        prose: Prose,
        syntax: Syntax,
        settings: Settings,
        statistics: DocumentStatistics,
        selector: CandidateSelector,
        states: Sequence[SentenceState],
        unsupported_inputs: Sequence[ModelInput],
    ) -> None:
        self._prose, self._syntax, self._selector = prose, syntax, selector
        self._states, self._unsupported_inputs = states, unsupported_inputs
        self._patterns = PatternRules(
            prose.source, syntax, settings, statistics, selector.selected_rules
        )
        self._builder = FindingBuilder(
            prose, syntax, statistics, self._patterns.terminology, settings.message_language
        )

    def collect_findings(
        self, get_thresholds: ThresholdGetter, skipped_sentence_count: int
    ) -> DocumentFindings:
        """Return the findings of the finished rounds, with `skipped_sentence_count`."""
        findings = drop_overlaps(
            finding
            for state in self._states
            for correction in state.corrected.corrections
            for finding in self._builder.build_group(
                state.model_input,
                correction,
                state.alternatives.get(correction.edits, ()),
                state.corrected.corrections,
            )
        )
        findings = merge_findings(self._find_pattern_findings(), findings)
        fixes = [finding for finding in findings if finding.fixable]
        findings = drop_overlaps(
            [
                *filter_structure_preserving(self._prose, self._syntax, fixes),
                *(finding for finding in findings if finding.held),
            ]
        )
        findings = merge_findings(findings, self._find_unfixable_findings())
        max_odds_factor = PRIOR_OPTIONS.max_odds_factor
        return DocumentFindings(
            self._verify_alternatives(findings),
            self.preview_findings(get_thresholds, "thorough"),
            self.preview_findings(get_thresholds, self._selector.level, max_odds_factor)
            + self._find_unfixable_findings(max_odds_factor),
            skipped_sentence_count,
        )

    def _find_pattern_findings(self) -> list[Finding]:
        return drop_overlaps(
            finding
            for inputs, is_supported in (
                ([state.model_input for state in self._states], True),
                (self._unsupported_inputs, False),
            )
            for model_input in inputs
            for match in self._patterns.find_edits(model_input, is_supported)
            if (finding := self._builder.build_pattern_finding(model_input, match))
        )

    def _find_unfixable_findings(self, odds_factor: float | None = None) -> list[Finding]:
        findings = []
        # In source comments, most of these would flag a technical term or a terse phrase.
        is_enabled = self._selector.level != "safe" and self._syntax not in CODE_SYNTAXES
        for state in self._states if is_enabled else ():
            model_input = state.model_input
            allowed = self._selector.get_allowed_candidates(state)
            excluded = state.rejected + [
                c.candidate
                for c in state.candidates
                if not self._selector.selected_rules.issuperset(c.rules)
            ]
            factor = odds_factor or self._selector.odds_factors[model_input.language.code]
            for scored, probability in select_unfixable(allowed, excluded, factor):
                edit, absorbed = state.corrected.map_edit(scored.candidate.edits[0])
                if not absorbed:
                    marker = Correction((build_marker_edit(model_input.text, edit),), probability)
                    alternatives = self._selector.map_corrections(
                        state, select_alternatives(state.text, scored, allowed)
                    )
                    findings.append(
                        self._builder.build_unfixable_finding(
                            model_input, marker, scored.rules[0], alternatives
                        )
                    )
        return drop_overlaps(filter(None, findings))

    def _verify_alternatives(self, findings: list[Finding]) -> list[Finding]:
        """Keep the alternatives that conflict with no other finding and preserve the markup."""
        verified: set[Finding] = set()
        for rank in range(ALTERNATIVE_OPTIONS.max_count):
            trial = drop_overlaps(
                alternative
                for finding in findings
                for alternative in finding.alternatives[rank : rank + 1]
                if all(other is finding for other in find_conflicts(findings, alternative))
            )
            verified.update(filter_structure_preserving(self._prose, self._syntax, trial))
        return [
            replace(f, alternatives=tuple(a for a in f.alternatives if a in verified))
            for f in findings
        ]

    def preview_findings(
        self, get_thresholds: ThresholdGetter, level: Level, odds_factor: float | None = None
    ) -> list[Finding]:
        """Return what the unapplied candidates would add at `level` and `odds_factor`."""
        findings = []
        for state in (state for state in self._states if state.candidates):
            factor = odds_factor or self._selector.odds_factors[state.model_input.language.code]
            selected = self._selector.select_candidates(state, get_thresholds, level, factor)
            for correction in self._selector.map_corrections(state, selected, level, factor):
                findings += self._builder.build_group(state.model_input, correction)
        return drop_overlaps(findings)
