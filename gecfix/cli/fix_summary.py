"""The summary line of `gecfix fix`."""

from dataclasses import dataclass

from gecfix.cli.console import format_count
from gecfix.finding import Report


@dataclass
class FixSummary:
    """Counts of what a run changed, and of what it did not."""

    track_changes: bool = True  # whether edits to Word files are tracked
    edit_count: int = 0
    word_edit_count: int = 0
    changed_file_count: int = 0
    held_count: int = 0
    unfixable_count: int = 0
    thorough_count: int = 0
    _file_edit_count: int = 0  # of the current file; counted once its last chunk is written

    def add_chunk(self, report: Report, edit_count: int, is_last: bool) -> None:
        """Count a chunk's `report` and its `edit_count` edits. `is_last` ends the file."""
        self._file_edit_count = edit_count + (self._file_edit_count if report.lines_before else 0)
        unfixable_count = sum(not finding.has_correction for finding in report.findings)
        self.unfixable_count += unfixable_count
        self.held_count += len(report.findings) - unfixable_count - edit_count
        self.word_edit_count += edit_count if report.syntax == "word" else 0
        self.thorough_count += len(report.thorough_findings)
        if is_last and self._file_edit_count:
            self.edit_count += self._file_edit_count
            self.changed_file_count += 1

    def format(self, file_count: int, diff: bool, interactive: bool) -> str:
        """Return the line for `file_count` checked files, under `diff` and `interactive`."""
        parts = [
            f"{'Would make' if diff else 'Made'} {format_count(self.edit_count, 'edit')} "
            f"in {self.changed_file_count:,} of {format_count(file_count, 'file')}"
        ]
        if self.word_edit_count and self.track_changes and not diff:
            parts.append(f"accept or reject {format_count(self.word_edit_count, 'edit')} in Word")
        if self.held_count and not interactive:
            parts.append(f"{self.held_count:,} more need --interactive")
        if self.unfixable_count and not interactive:
            parts.append(
                f"{format_count(self.unfixable_count, 'error')} with no certain correction"
            )
        if self.thorough_count:
            parts.append(f"--level thorough would make {self.thorough_count:,} more")
        return "; ".join(parts) + "."
