"""The `sarif` format: SARIF 2.1.0, for code scanning."""

import json
import os
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from gecfix import __version__
from gecfix.finding import Finding, Report
from gecfix.messages.rule_pages import read_rule_page
from gecfix.project.baseline import compute_fingerprint
from gecfix.reports.json import JsonWriter
from gecfix.reports.repository_paths import get_repository_path
from gecfix.reports.writer import format_explanation, format_suggestion
from gecfix.rules import RULES


def _build_rule(name: str) -> dict[str, Any]:
    """Return a rule descriptor. GitHub requires all three texts."""
    page = read_rule_page(name)
    return {
        "id": name,
        "shortDescription": {"text": page.summary},
        "fullDescription": {"text": f"{page.summary} {' '.join(page.description.split())}"},
        "help": {"text": page.format_help(), "markdown": page.format_help()},
    }


def _serialize_envelope() -> list[str]:
    """Return the log's JSON before and after its array of results."""
    rules = list(map(_build_rule, RULES))
    run = {
        "tool": {"driver": {"name": "gecfix", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": None,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}).rsplit("null", 1)


class SarifWriter(JsonWriter):
    """Writes one run, with a result for each finding."""

    prefix, suffix = _serialize_envelope()

    def build_records(self, report: Report) -> Iterator[dict[str, Any]]:
        path = get_repository_path(report.name)
        uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
        return (_build_result(report, finding, {"uri": uri}) for finding in report.findings)


def _build_region(finding: Finding) -> dict[str, int]:
    return {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
    }


def _build_fix(finding: Finding, artifact: dict[str, str]) -> dict[str, Any]:
    change = {
        "deletedRegion": _build_region(finding),
        "insertedContent": {"text": finding.replacement},
    }
    return {
        "description": {"text": format_suggestion(finding)},
        "artifactChanges": [{"artifactLocation": artifact, "replacements": [change]}],
    }


def _build_result(report: Report, finding: Finding, artifact: dict[str, str]) -> dict[str, Any]:
    region = _build_region(finding)
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "level": "warning",
        "message": {"text": format_explanation(finding)},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "partialFingerprints": {"gecfix/v1": compute_fingerprint(report.text, finding)},
        "properties": {"confidence": finding.confidence},
    }
    fixes = [option for option in (finding, *finding.alternatives) if option.fixable]
    if fixes and report.syntax != "word":  # a consumer would apply a region to the archive's bytes
        result["fixes"] = [_build_fix(option, artifact) for option in fixes]
    return result
