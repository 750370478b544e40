"""Turn a sentence's corrections into findings at source offsets."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace

from gecfix.edits.edit import Edit
from gecfix.finding import ALIGNMENT, ANCHOR, LINE_BREAK, NO_CORRECTION, Finding, LineIndex
from gecfix.languages.document_statistics import DocumentStatistics
from gecfix.languages.explanation import EditExcerpt, explain_edit, explain_move
from gecfix.languages.rule_classifier import classify_edit
from gecfix.markup.prose import Prose
from gecfix.markup.source_mapping import get_source_span, map_edit_to_source, map_edit_to_tokens
from gecfix.markup.width import get_display_width
from gecfix.messages import Message, create_message
from gecfix.pipeline.model_input import ModelInput
from gecfix.pipeline.pattern_rules import PatternEdit
from gecfix.pipeline.rounds import Correction
from gecfix.pipeline.suppression import Suppressions
from gecfix.pipeline.terminology import Terminology
from gecfix.settings import LanguageChoice, Syntax

_WRAPPED_WORDS = re.compile(r"[^\W\d]*[ \t]*[\r\n][\s>]*[^\W\d]*")


class FindingBuilder:
    """Builds the findings of one document. A method returns nothing for a suppressed finding.

    Args:
        prose: The parsed document.
        syntax: The syntax that `prose` was parsed with.
        statistics: The document's statistics.
        terminology: The terms that a model's corrections must use.
        message_language: The language of messages; "auto" is that of each sentence.
    """

    def __init__(
        self,
        prose: Prose,
        syntax: Syntax,
        statistics: DocumentStatistics,
        terminology: Terminology,
        message_language: LanguageChoice,
    ) -> None:
        self.source, self.syntax, self.statistics = prose.source, syntax, statistics
        self.suppressions, self.lines = Suppressions(prose), LineIndex(prose.source)
        self._terminology, self._message_language = terminology, message_language

    def build_group(
        self,
        model_input: ModelInput,
        correction: Correction,
        alternatives: Sequence[Correction] = (),
        accepted: Sequence[Correction] = (),
    ) -> list[Finding]:
        """Return a finding for each edit of `correction`, or none if one cannot be mapped.

        Args:
            model_input: The sentence that the edits refer to.
            correction: A model's correction.
            alternatives: Single-edit corrections that may be applied instead.
            accepted: The sentence's corrections, which an explanation takes as its context.
        """
        members, neighbours = [], [edit for other in accepted for edit in other.edits]
        for edit in correction.edits:
            if not (
                finding := self._build_model_finding(model_input, edit, correction, neighbours)
            ):
                return []
            members.append(finding)
        held = next((finding.held for finding in members if finding.held), None)
        group = [replace(f, held=held, group=members[0].start + 1) for f in members]
        return [self._add_alternatives(model_input, f, alternatives) for f in group]

    def build_pattern_finding(self, model_input: ModelInput, match: PatternEdit) -> Finding | None:
        """Return the finding for `match`, an edit of `model_input` by a model-free rule."""
        source = model_input.text[match.edit.start : match.edit.end].strip()
        message = create_message(
            match.message_key, source=source, target=match.edit.replacement.strip()
        )
        return self._map_finding(model_input, match.edit, match.rule, message, 1.0)

    def build_unfixable_finding(
        self,
        model_input: ModelInput,
        marker: Correction,
        rule: str,
        alternatives: Sequence[Correction],
    ) -> Finding | None:
        """Return a finding of `rule` without a correction.

        Args:
            model_input: The sentence.
            marker: An edit that spans the error, and the probability of that error.
            rule: The rule of the likeliest candidate.
            alternatives: Plausible corrections that did not pass the level.
        """
        start, end = get_source_span(model_input.sentence.mapped_text, marker.edits[0])
        edit = Edit(start, end, self.source[start:end])
        message = create_message("unfixable", source=marker.edits[0].replacement)
        finding = self._create_finding(
            model_input, edit, rule, message, marker.confidence, NO_CORRECTION
        )
        return finding and self._add_alternatives(model_input, finding, alternatives)

    def _add_alternatives(
        self, model_input: ModelInput, finding: Finding, corrections: Sequence[Correction]
    ) -> Finding:
        results = (self._build_model_finding(model_input, c.edits[0], c) for c in corrections)
        alternatives = tuple(replace(other, group=finding.group) for other in results if other)
        return replace(finding, alternatives=alternatives)

    def _build_model_finding(
        self,
        model_input: ModelInput,
        edit: Edit,
        correction: Correction,
        neighbours: Sequence[Edit] = (),
    ) -> Finding | None:
        text, language = model_input.text, model_input.language
        rule = classify_edit(text, edit, language)
        if not (adapted := self._terminology.adapt_edit(text, edit, rule, language)):
            return None
        message = explain_move(text, edit, correction.edits) or explain_edit(
            EditExcerpt.from_edit(text, adapted, rule, neighbours), language
        )
        return self._map_finding(model_input, adapted, rule, message, correction.confidence)

    def _map_finding(
        self, model_input: ModelInput, edit: Edit, rule: str, message: Message, confidence: float
    ) -> Finding | None:
        mapped_text, block = model_input.sentence.mapped_text, model_input.sentence.block
        source_text = mapped_text.text[edit.start : edit.end]
        if "'" in edit.replacement and "'" not in source_text:
            apostrophe = "’" if "’" in source_text else self.statistics.apostrophe
            edit = replace(edit, replacement=edit.replacement.replace("'", apostrophe))
        held = None
        map_edit = map_edit_to_tokens if self.syntax == "tokens" else map_edit_to_source
        mapped = map_edit(self.source, mapped_text, edit)
        if mapped is None:
            # Words on two lines, such as "can" and "not", are reported though they are not joined.
            if not source_text or not _WRAPPED_WORDS.fullmatch(
                self.source, *get_source_span(mapped_text, edit)
            ):
                return None
            mapped, held = Edit(*get_source_span(mapped_text, edit), edit.replacement), LINE_BREAK
        original = self.source[mapped.start : mapped.end]
        if original == mapped.replacement:
            return None
        if block.defines_anchor and _build_anchor(original) != _build_anchor(mapped.replacement):
            held = ANCHOR
        elif block.is_aligned and get_display_width(original) != get_display_width(
            mapped.replacement
        ):
            held = ALIGNMENT
        return self._create_finding(model_input, mapped, rule, message, confidence, held)

    def _create_finding(
        self,
        model_input: ModelInput,
        edit: Edit,
        rule: str,
        message: Message,
        confidence: float,
        held: str | None,
    ) -> Finding | None:
        if self.suppressions.covers(rule, edit.start):
            return None
        language = (
            model_input.language.code
            if self._message_language == "auto"
            else self._message_language
        )
        line, column = self.lines.get_position(edit.start)
        end_line, end_column = self.lines.get_position(edit.end)
        return Finding(
            start=edit.start,
            end=edit.end,
            line=line,
            column=column,
            end_line=end_line,
            end_column=end_column,
            original=self.source[edit.start : edit.end],
            replacement=edit.replacement,
            rule=rule,
            message=message.render(language),
            message_language=language,
            confidence=round(confidence, 3),
            held=held,
            group=edit.start + 1,
        )


def _build_anchor(text: str) -> str:
    return re.sub(r"[^\w\s'.-]", "", text.lower())


def drop_overlaps(findings: Iterable[Finding]) -> list[Finding]:
    """Sort `findings`. If mapping shifted one into its predecessor, drop its group."""
    kept: list[Finding] = []
    dropped_groups = set()
    for finding in sorted(findings, key=lambda finding: (finding.start, finding.end)):
        if kept and finding.start < kept[-1].end:
            dropped_groups.add(finding.group)
        else:
            kept.append(finding)
    return [finding for finding in kept if finding.group not in dropped_groups]


def merge_findings(preferred: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
    """Return the sorted `preferred`, with the groups of `others` that conflict with none."""
    dropped_groups = {f.group for f in others if any(find_conflicts(preferred, f))}
    return drop_overlaps([*preferred, *(f for f in others if f.group not in dropped_groups)])


def find_conflicts(findings: Sequence[Finding], finding: Finding) -> Iterable[Finding]:
    """Yield the sorted `findings` that overlap `finding`, or touch it if either is an insertion."""
    index = bisect_left(findings, finding.start, key=lambda other: other.end)
    while index < len(findings) and (other := findings[index]).start <= finding.end:
        if not (finding.original and other.original) or (
            other.start < finding.end and finding.start < other.end
        ):
            yield other
        index += 1
