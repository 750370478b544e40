"""Word files as inputs of `check` and `fix`. This module is imported only when one is read."""

from dataclasses import replace
from typing import IO

from gecfix.edits.edit import Edit
from gecfix.files.decoding import FileContents
from gecfix.finding import Finding, Report
from gecfix.word.archive import MAX_ARCHIVE_SIZE
from gecfix.word.document import WordDocument


def read_word_file(file: IO[bytes]) -> tuple[FileContents, WordDocument]:
    """Parse `file`. The `text` of the contents has a line for each paragraph."""
    data = file.read(MAX_ARCHIVE_SIZE + 1)
    document = WordDocument(data)
    return FileContents(data, document.text, "utf-8", b""), document


def remove_unwritable_findings(report: Report, document: WordDocument) -> None:
    """Remove the groups and alternatives of `report` that cannot be written to `document`."""

    def is_writable(finding: Finding) -> bool:
        edit = Edit(finding.start, finding.end, finding.replacement)
        return not finding.has_correction or document.can_apply_edit(edit)

    for findings in (report.findings, report.thorough_findings, report.borderline_findings):
        removed_groups = {finding.group for finding in findings if not is_writable(finding)}
        findings[:] = [
            replace(finding, alternatives=tuple(filter(is_writable, finding.alternatives)))
            for finding in findings
            if finding.group not in removed_groups
        ]
