"""The `concise` format: one line for each finding."""

from gecfix.finding import Finding, Report
from gecfix.reports.writer import TerminalWriter, format_explanation


class ConciseWriter(TerminalWriter):
    """Writes `path:line:column: rule message: suggestion`."""

    def format_finding(self, report: Report, finding: Finding) -> str:
        return f"{self.format_heading(report, finding)} {format_explanation(finding)}\n"
