"""The `full` format: each finding with its source line, a marker and the suggestion."""

from gecfix.finding import Finding, Report
from gecfix.markup.width import get_display_width
from gecfix.reports.writer import (
    TerminalWriter,
    escape_unprintable,
    format_notes,
    format_suggestion,
)

CONTEXT_LENGTH = 45  # characters shown on each side; a paragraph is often a single line


class FullWriter(TerminalWriter):
    """Writes a heading, an excerpt of the source line, and carets under the finding."""

    def format_finding(self, report: Report, finding: Finding) -> str:
        before, marked, after = _split_excerpt(report, finding)
        line_number = str(finding.line)
        gutter = self.apply_style(" " * len(line_number) + " |", "blue")
        indent = " " * get_display_width(before)
        carets = self.apply_style("^" * max(get_display_width(marked), 1), "red")
        suggestion = self.apply_style(format_suggestion(finding), "green")
        note_lines = "".join(f"{gutter} {note}\n" for note in format_notes(finding))
        return (
            f"{self.format_heading(report, finding)} {escape_unprintable(finding.message)}\n"
            f"{self.apply_style(line_number + ' |', 'blue')} {before}{marked}{after}\n"
            f"{gutter} {indent}{carets} {suggestion}\n{note_lines}\n"
        )


def _split_excerpt(report: Report, finding: Finding) -> tuple[str, str, str]:
    """Return the escaped text before, of and after `finding`, within its first line."""
    line_start, line_end = report.lines.get_line_span(finding.line - report.lines_before)
    marked_end = max(min(finding.end, line_end), finding.start)
    start = max(line_start, finding.start - CONTEXT_LENGTH)
    end = min(line_end, marked_end + CONTEXT_LENGTH)
    before, marked, after = (
        escape_unprintable(report.text[slice(*span)].replace("\t", " "))
        for span in ((start, finding.start), (finding.start, marked_end), (marked_end, end))
    )
    return "…" * (start > line_start) + before, marked, after + "…" * (end < line_end)
