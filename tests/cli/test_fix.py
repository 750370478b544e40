import os
import sys
from pathlib import Path

import pytest
from project_helpers import ERROR_LINE, FIXED_LINE, patch_reports, write_files

from gecfix import Checker
from gecfix.cli import cli, console


def run_with_real_streams(*arguments):
    """Run `gecfix` on the current `sys` streams, which `CliRunner` would replace."""
    with pytest.raises(SystemExit) as exit_info:
        cli.main(arguments)
    return exit_info.value.code


@pytest.fixture
def stdin_writer(model, monkeypatch):
    """The write end of a pipe to standard input, in a project with one error."""
    write_files({"a.md": ERROR_LINE})
    has_piped_input = console.has_piped_input
    monkeypatch.setattr(console, "has_piped_input", lambda _: has_piped_input(0))
    read_end, write_end = os.pipe()
    with open(read_end) as reader, open(write_end, "wb", buffering=0) as writer:
        monkeypatch.setattr(sys, "stdin", reader)
        yield writer


def test_listing_and_summary(model, gecfix):
    write_files({"a.txt": "It is teh end. It depends of you."})
    result = gecfix("fix")
    assert 'replace "teh" with "the"' in result.stdout
    assert result.stderr == "Made 1 edit in 1 of 1 file; --level thorough would make 1 more.\n"


def test_api_and_command_line_make_same_edits(model, gecfix):
    text = "# On teh way\n\nIt is teh *end* of the the road.\n"
    expected = "# On teh way\n\nIt is the *end* of the road.\n"
    assert gecfix("fix", "-", "--syntax", "markdown", input=text).stdout == expected
    assert Checker().fix(text, "markdown") == expected


def test_invalid_files_do_not_stop_other_files(model, gecfix):
    write_files(dict.fromkeys(("locked.txt", "paper.odt", "code.xyz", "valid.txt"), ERROR_LINE))
    Path("locked.txt").chmod(0o444)
    Path("binary.txt").write_bytes(bytes(range(256)))
    with open("huge.md", "wb") as file:
        file.truncate(21 * 2**20)
    messages = {
        "binary.txt": "a binary file",
        "locked.txt": "read-only",
        "missing.txt": "missing.txt: No such file",
        "paper.odt": "pandoc",
        "code.xyz": "--syntax",
        "huge.md": "10 MB",
    }
    result = gecfix("fix", *messages, "valid.txt")
    assert result.exit_code == 2
    assert [message for message in messages.values() if message not in result.stderr] == []
    assert Path("valid.txt").read_text() == FIXED_LINE
    assert Path("locked.txt").read_text() == ERROR_LINE


@pytest.mark.parametrize("command", ["fix", "check"])
def test_piped_input_without_path_is_rejected(stdin_writer, capsys, command):
    stdin_writer.write(ERROR_LINE.encode())
    assert run_with_real_streams(command) == 2
    assert "pass `-` to read it, or `.`" in capsys.readouterr().err
    assert Path("a.md").read_text() == ERROR_LINE


def test_input_from_slow_producer_is_rejected_before_writing(stdin_writer, monkeypatch):
    patch_reports(monkeypatch, lambda _: stdin_writer.write(b"late"))
    assert run_with_real_streams("fix") == 2
    assert Path("a.md").read_text() == ERROR_LINE


def test_redirected_file_without_path_is_rejected(stdin_writer, monkeypatch):
    with open("a.md") as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert run_with_real_streams("fix") == 2


@pytest.mark.parametrize("state", ["idle", "empty", "closed", "null", "data with path"])
def test_fix_runs_with_other_stdin(stdin_writer, monkeypatch, state):
    with open(os.devnull) as null_device:
        if state == "empty":
            stdin_writer.close()
        elif state == "data with path":
            stdin_writer.write(b"data")
        elif state != "idle":
            monkeypatch.setattr(sys, "stdin", null_device if state == "null" else None)
        assert run_with_real_streams("fix", *["."] * (state == "data with path")) == 0
    assert Path("a.md").read_text() == FIXED_LINE


@pytest.mark.parametrize(
    ("command", "exit_code", "expected"), [("fix", 0, FIXED_LINE), ("check", 141, ERROR_LINE)]
)
def test_closed_output_pipe_does_not_stop_fix(model, monkeypatch, command, exit_code, expected):
    names = [f"{index}.md" for index in range(5)]
    write_files(dict.fromkeys(names, ERROR_LINE))
    read_end, write_end = os.pipe()
    os.close(read_end)
    with open(write_end, "w") as stdout, open(os.dup(write_end), "w") as stderr:
        monkeypatch.setattr(sys, "stdout", stdout)
        monkeypatch.setattr(sys, "stderr", stderr)
        assert run_with_real_streams(command, ".") == exit_code
    assert {Path(name).read_text() for name in names} == {expected}
