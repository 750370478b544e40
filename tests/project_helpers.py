"""Sample text and helpers for the tests that run `gecfix` on files in the current directory."""

import json
import subprocess
from pathlib import Path

from gecfix.checker import Checker

ERROR_LINE, FIXED_LINE = "These files is new.\n", "These files are new.\n"
ORIGINAL_TEXT = "The café’s owner ate a egg.\nIt is teh end"
FIXED_TEXT = "The café’s owner ate an egg.\nIt is the end"
# A spelling error, an article error, and a preposition error that only `thorough` reports.
MIXED_TEXT = "It is teh end. I ate a egg. It depends of you.\n"


def write_files(files):
    """Write each text in `files` to its relative path, creating directories."""
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def list_findings(gecfix, *arguments, keys=("path", "rule")):
    """Run `check` with `arguments`, and return the JSON `keys` of each finding, joined by spaces."""
    result = gecfix("check", "--output-format", "json", *arguments)
    assert result.exit_code < 2, result.stderr
    return [" ".join(str(item[key]) for key in keys) for item in json.loads(result.stdout)]


def list_paths(gecfix, *arguments):
    """Run `check` with `arguments`, and return the path of each finding."""
    return list_findings(gecfix, *arguments, keys=["path"])


def assert_error(result, message):
    """Assert that `result` has exit status 2 and `message`, and is not an internal error."""
    assert result.exit_code == 2, result.output
    assert message in result.stderr
    assert "internal error" not in result.stderr


def run_git(*arguments, input=None):
    """Run git with `arguments` and the bytes `input`, and return its output."""
    config = ["user.name=t", "user.email=t@example.com", "protocol.file.allow=always"]
    command = ["git", *(part for item in config for part in ("-c", item)), *arguments]
    process = subprocess.run(command, input=input, capture_output=True, check=False)
    assert process.returncode == 0, process.stderr
    return process.stdout.decode().strip()


def commit_all(directory="."):
    """Commit every file in `directory`, creating a repository on the branch `main` if needed."""
    if not Path(directory, ".git").exists():
        run_git("init", "--initial-branch=main", directory)
    run_git("-C", directory, "add", ".")
    run_git("-C", directory, "commit", "--allow-empty", "-m", "commit")


def patch_reports(monkeypatch, callback):
    """Call `callback` with each report, after the check and before any other use."""
    run = Checker.run

    def run_with_callback(checker, jobs):
        for report in run(checker, jobs):
            callback(report)
            yield report

    monkeypatch.setattr(Checker, "run", run_with_callback)
