"""A file of accepted findings. It stores no line numbers, so the text around them can move."""

import hashlib
import io
import os
from collections import Counter
from pathlib import Path

import msgspec

from gecfix.files.writing import write_atomically
from gecfix.finding import Finding, Report
from gecfix.schema import read_versioned

FORMAT = 1
# Both are part of format 1: changing either changes every stored fingerprint.
_CONTEXT_LENGTH = 12  # alphanumeric characters on each side of a finding
_CONTEXT_WINDOW = 96  # source characters searched for them


class _BaselineFile(msgspec.Struct):
    format: int
    findings: dict[str, list[str]]  # fingerprints by path, relative to the baseline


def compute_fingerprint(text: str, finding: Finding) -> str:
    """Hash the rule and the original text of `finding` with its in-sentence context in `text`."""
    before = text[max(finding.start - _CONTEXT_WINDOW, 0) : finding.start]
    after = text[finding.end : finding.end + _CONTEXT_WINDOW]
    for terminator in ("\n\n", "\n\r\n", *".?!。？！"):
        before, after = before.rpartition(terminator)[2], after.partition(terminator)[0]
    before, original, after = (
        "".join(filter(str.isalnum, part)) for part in (before, finding.original, after)
    )
    key = f"{before[-_CONTEXT_LENGTH:]}|{original}|{after[:_CONTEXT_LENGTH]}"
    return f"{finding.rule}:{hashlib.sha256(key.encode()).hexdigest()[:12]}"


class Baseline:
    """The fingerprints of accepted findings, by file.

    Args:
        path: The baseline file. If it does not exist, the baseline is empty.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._fingerprints = (
            read_versioned(path, _BaselineFile, FORMAT).findings if path.exists() else {}
        )
        self._unmatched: Counter[str] = Counter()  # of the current file, across its chunks

    def record_findings(self, report: Report) -> None:
        """Replace the entries for the file of `report`, or extend them for a later chunk.

        Borderline findings are included, because an edit elsewhere in the file can change its
        error rate and make them appear.
        """
        key = self._get_key(report)
        if not report.lines_before:
            self._fingerprints[key] = []
        findings = [*report.findings, *report.borderline_findings]
        distinct = {(finding.start, finding.end, finding.rule): finding for finding in findings}
        self._fingerprints[key] += (compute_fingerprint(report.text, f) for f in distinct.values())

    def match_findings(self, report: Report) -> set[Finding]:
        """Return the findings of `report` that are recorded. Each entry matches one finding."""
        if not report.lines_before:
            self._unmatched = Counter(self._fingerprints.get(self._get_key(report), ()))
        matched = set()
        for finding in report.findings:
            fingerprint = compute_fingerprint(report.text, finding)
            if self._unmatched[fingerprint]:
                self._unmatched[fingerprint] -= 1
                matched.add(finding)
        return matched

    def save(self) -> None:
        """Write the file, sorted so that it diffs well."""
        findings = {name: sorted(keys) for name, keys in sorted(self._fingerprints.items()) if keys}
        data = msgspec.json.format(msgspec.json.encode(_BaselineFile(FORMAT, findings))) + b"\n"
        if self.path.exists():
            write_atomically(self.path, io.BytesIO(data))
        else:
            self.path.write_bytes(data)

    def _get_key(self, report: Report) -> str:
        relative_path = Path(os.path.relpath(report.name, self.path.parent)).as_posix()
        return os.fsencode(relative_path).decode(errors="replace")
