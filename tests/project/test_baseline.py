from pathlib import Path

import pytest
from project_helpers import (
    ERROR_LINE,
    assert_error,
    commit_all,
    list_findings,
    patch_reports,
    write_files,
)

BASELINE = "--baseline", "baseline.json"


def test_baseline_matches_moved_and_rewrapped_findings(model, gecfix):
    write_files({"a.md": "It is teh end of the road.\n"})
    assert "Recorded 1 finding" in gecfix("check", *BASELINE, "--update-baseline").stderr
    text = (
        "New text with a egg.\n\nIt is\nteh end of\nthe road. More.\n\nIt is teh end of the road."
    )
    write_files({"a.md": text})
    assert list_findings(gecfix, *BASELINE, keys=["line"]) == ["1", "7"]
    gecfix("check", *BASELINE, "--update-baseline")
    assert list_findings(gecfix, *BASELINE) == []


@pytest.mark.parametrize("command", ["check", "fix"])
def test_missing_baseline_is_not_created(model, gecfix, command):
    write_files({"a.md": ERROR_LINE})
    assert_error(gecfix(command, *BASELINE), "--update-baseline")
    assert not Path("baseline.json").exists()


@pytest.mark.parametrize(("data", "message"), [("[", "damaged"), ('{"format": 2}', "upgrade")])
def test_damaged_or_newer_baseline_is_not_overwritten(model, gecfix, data, message):
    write_files({"baseline.json": data})
    assert_error(gecfix("check", *BASELINE), message)
    assert_error(gecfix("check", *BASELINE, "--update-baseline"), message)
    assert Path("baseline.json").read_text() == data


def test_borderline_findings_are_recorded(model, gecfix, monkeypatch):
    def demote_findings(report):
        report.findings, report.borderline_findings = [], report.findings

    write_files({"a.md": ERROR_LINE})
    with monkeypatch.context() as patch:
        patch_reports(patch, demote_findings)
        assert "Recorded 0 findings" in gecfix("check", *BASELINE, "--update-baseline").stderr
    assert list_findings(gecfix) == ["a.md agreement"]
    assert list_findings(gecfix, *BASELINE) == []


def test_changed_does_not_shrink_recorded_findings(model, gecfix):
    write_files(dict.fromkeys(("a.md", "b.md"), ERROR_LINE))
    commit_all()
    write_files({"a.md": ERROR_LINE + "\nIt is teh end.\n"})
    result = gecfix("check", *BASELINE, "--update-baseline", "--changed")
    assert "Recorded 3 findings from 2 files" in result.stderr
    assert list_findings(gecfix, *BASELINE) == []
