"""The `json` format: an array with an object for each finding."""

import json
from collections.abc import Iterator
from typing import Any

from gecfix.finding import Finding, Report
from gecfix.reports.writer import Writer


class JsonWriter(Writer):
    """Streams the array, so that memory does not grow with the number of files."""

    prefix = suffix = ""  # the text before and after the array
    _record_count = 0

    def build_records(self, report: Report) -> Iterator[dict[str, Any]]:
        """Yield the array's elements for `report`."""
        for finding in report.findings:
            alternatives = list(map(_build_record, finding.alternatives))
            yield {"path": report.name, **_build_record(finding), "alternatives": alternatives}

    def write(self, report: Report) -> None:
        for record in self.build_records(report):
            separator = "," if self._record_count else f"{self.prefix}["
            self._record_count += 1
            self.stream.write(f"{separator}\n  {json.dumps(record)}")

    def close(self) -> None:
        opening = "\n" if self._record_count else f"{self.prefix}["
        self.stream.write(f"{opening}]{self.suffix}\n")


def _build_record(finding: Finding) -> dict[str, Any]:
    return {
        "line": finding.line,
        "column": finding.column,
        "end_line": finding.end_line,
        "end_column": finding.end_column,
        "rule": finding.rule,
        "message": finding.message,
        "original": finding.original,
        "replacement": finding.replacement,
        "confidence": finding.confidence,
        "fixable": finding.fixable,
    }
