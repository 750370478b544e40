"""Convert a document's report to LSP diagnostics and code actions."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from gecfix.finding import Finding, Report
from gecfix.markup.prose import Prose
from gecfix.markup.readers import read_prose
from gecfix.messages.rule_pages import get_rule_path
from gecfix.pipeline.realignment import build_realigned_edits
from gecfix.pipeline.structure import filter_structure_preserving, group_findings
from gecfix.reports.writer import format_explanation, format_suggestion

ADD_WORD_COMMAND = "gecfix.addWord"
FIX_ALL_KIND = "source.fixAll.gecfix"
MAX_HELD_QUICK_FIXES = 20  # for each request; verifying one parses the whole document


class CheckedDocument:
    """One version of an open document, with its findings.

    Args:
        uri: The document's URI.
        version: The version that `report` was computed from.
        report: The findings to show.
        codec: Counts columns in the client's position encoding.
        supports_versions: Whether the client accepts versioned edits (`documentChanges`).
    """

    def __init__(
        self,
        uri: str,
        version: int | None,
        report: Report,
        codec: PositionCodec,
        supports_versions: bool,
    ) -> None:
        self.uri, self.version, self._report = uri, version, report
        self._supports_versions = supports_versions
        # A prefix sum of the code units beyond one for each character, so that a position costs
        # two binary searches however long its line is.
        self._non_ascii_offsets = [m.start() for m in re.finditer(r"[^\x00-\x7f]", report.text)]
        extra_units = (codec.client_num_units(report.text[i]) - 1 for i in self._non_ascii_offsets)
        self._extra_unit_totals = list(accumulate(extra_units, initial=0))

    def build_diagnostics(self) -> list[lsp.Diagnostic]:
        """Return a diagnostic for each finding."""
        return [self._build_diagnostic(finding) for finding in self._report.findings]

    def build_code_actions(
        self, selection: lsp.Range, kinds: Sequence[str] | None
    ) -> list[lsp.CodeAction]:
        """Return the quick fixes that touch `selection`, and fix all, limited to any `kinds`."""

        def is_requested(kind: str) -> bool:
            return not kinds or kind.startswith(tuple(kinds))

        actions: list[lsp.CodeAction] = []
        if is_requested(lsp.CodeActionKind.QuickFix):
            actions += self._build_quick_fixes(selection)
        if is_requested(FIX_ALL_KIND) and (fixes := self._report.fixes):
            edit = self._build_edit(fixes)
            actions.append(lsp.CodeAction("Fix all grammar findings", FIX_ALL_KIND, edit=edit))
        return actions

    def _build_quick_fixes(self, selection: lsp.Range) -> Iterator[lsp.CodeAction]:
        kind, held_count = lsp.CodeActionKind.QuickFix, 0
        for group in group_findings(self._report.findings):
            selected = [finding for finding in group if self._intersects(finding, selection)]
            if not selected:
                continue
            diagnostics = [self._build_diagnostic(finding) for finding in group]
            options = [group] if group[0].has_correction else []
            for option in options + [[other] for other in group[0].alternatives]:
                is_fixable = all(finding.fixable for finding in option)
                held_count += not is_fixable
                # The checker has verified only the fixable findings against the markup.
                if is_fixable or (
                    held_count <= MAX_HELD_QUICK_FIXES and self._keeps_markup(option)
                ):
                    title, edit = (
                        ", ".join(map(format_suggestion, option)),
                        self._build_edit(option),
                    )
                    title, is_preferred = (
                        title[0].upper() + title[1:],
                        is_fixable and option is group,
                    )
                    yield lsp.CodeAction(
                        title, kind, diagnostics, is_preferred=is_preferred, edit=edit
                    )
            for word in filter(None, (finding.dictionary_word for finding in selected)):
                title = f'Add "{word}" to the dictionary'
                command = lsp.Command(title, ADD_WORD_COMMAND, arguments=[self.uri, word])
                yield lsp.CodeAction(title, kind, diagnostics, command=command)

    @cached_property
    def _prose(self) -> Prose:
        return read_prose(self._report.text, self._report.syntax, self._report.text_macros)

    def _keeps_markup(self, group: list[Finding]) -> bool:
        return bool(filter_structure_preserving(self._prose, self._report.syntax, group))

    def _intersects(self, finding: Finding, selection: lsp.Range) -> bool:
        span = self._convert_span(finding.start, finding.end)
        return not (span.end < selection.start or selection.end < span.start)

    def _build_diagnostic(self, finding: Finding) -> lsp.Diagnostic:
        return lsp.Diagnostic(
            range=self._convert_span(finding.start, finding.end),
            message=format_explanation(finding),
            severity=lsp.DiagnosticSeverity.Warning,
            code=finding.rule,
            code_description=lsp.CodeDescription(get_rule_path(finding.rule).as_uri()),
            source="gecfix",
        )

    def _build_edit(self, findings: Sequence[Finding]) -> lsp.WorkspaceEdit:
        edits = [
            lsp.TextEdit(self._convert_span(edit.start, edit.end), edit.replacement)
            for edit in build_realigned_edits(self._report.text, self._report.syntax, findings)
        ]
        if not self._supports_versions:
            return lsp.WorkspaceEdit(changes={self.uri: edits})
        identifier = lsp.OptionalVersionedTextDocumentIdentifier(uri=self.uri, version=self.version)
        return lsp.WorkspaceEdit(document_changes=[lsp.TextDocumentEdit(identifier, edits)])

    def _convert_span(self, start: int, end: int) -> lsp.Range:
        return lsp.Range(self._convert_offset(start), self._convert_offset(end))

    def _convert_offset(self, offset: int) -> lsp.Position:
        line, column = self._report.lines.get_position(offset)
        line_start = offset - column + 1
        return lsp.Position(line - 1, self._count_units(offset) - self._count_units(line_start))

    def _count_units(self, offset: int) -> int:
        return offset + self._extra_unit_totals[bisect_left(self._non_ascii_offsets, offset)]
