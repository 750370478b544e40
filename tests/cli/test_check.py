import logging

import pytest
from project_helpers import ERROR_LINE, patch_reports, write_files


@pytest.mark.parametrize(
    ("text", "exit_code", "summary"),
    [
        (ERROR_LINE, 1, "1 finding in 1 file; `gecfix fix` would fix 1.\n"),
        ("This is fine.", 0, "No findings in 1 file.\n"),
    ],
)
def test_summary_and_exit_code(model, gecfix, text, exit_code, summary):
    result = gecfix("check", "-", input=text)
    assert (result.exit_code, result.stderr) == (exit_code, summary)


def test_summary_says_when_nothing_was_checked(model, gecfix):
    assert gecfix("check").stderr == "No files were checked.\n"


@pytest.mark.parametrize("command", ["check", "fix"])
def test_summary_counts_skipped_sentences(model, gecfix, monkeypatch, command):
    write_files(dict.fromkeys(("a.md", "b.md"), "Das ist ein Satz."))
    patch_reports(monkeypatch, lambda report: setattr(report, "skipped_sentence_count", 2))
    assert "Skipped 4 sentences in an unsupported" in gecfix(command).stderr


@pytest.mark.parametrize("command", ["check", "fix"])
def test_verbose_prints_escaped_debug_records(model, gecfix, monkeypatch, command):
    write_files({"a.md": "This is fine."})
    logger = logging.getLogger("gecfix.pipeline")
    patch_reports(monkeypatch, lambda _: logger.debug("rejected %s", "a\x1b[2J\nb"))
    result = gecfix(command, "--verbose")
    assert result.stderr.count("debug: rejected a\\x1b[2J\\nb\n") == 1
    assert "rejected" not in result.stdout + gecfix(command).stderr
