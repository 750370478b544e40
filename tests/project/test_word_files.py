import json
from pathlib import Path
from typing import get_args

import pytest
from project_helpers import (
    ERROR_LINE,
    FIXED_LINE,
    commit_all,
    list_findings,
    list_paths,
    run_git,
    write_files,
)
from word_helpers import build_archive, build_members, read_text, write_paragraphs

from gecfix.settings import OutputFormat

TEXTS = "It is correct.", "", "It is teh end.", "I ate a egg."


def test_findings_are_located_by_paragraph(model, gecfix):
    write_paragraphs("a.docx", *TEXTS, header="<w:p>{On teh way}</w:p>")
    assert list_findings(gecfix, "a.docx", keys=["line", "column"]) == ["2 7", "3 7", "4 4"]
    result = gecfix("check", "a.docx")
    assert "2 | It is teh end.\n" in result.stdout
    assert "line numbers count paragraphs" in result.stderr


@pytest.mark.parametrize("command", ["check", "fix"])
@pytest.mark.parametrize("output_format", get_args(OutputFormat))
def test_every_output_format_lists_findings(model, gecfix, command, output_format):
    write_paragraphs("a.docx", *TEXTS)
    result = gecfix(command, "a.docx", "--output-format", output_format)
    assert result.exit_code == (command == "check")
    assert "teh" in result.stdout
    assert "w:t" not in result.stdout


def test_sarif_has_no_fixes(model, gecfix):
    write_paragraphs("a.docx", *TEXTS)
    (run,) = json.loads(gecfix("check", "a.docx", "--output-format", "sarif").stdout)["runs"]
    assert ["fixes" in result for result in run["results"]] == [False, False]


def test_undo_restores_bytes(model, gecfix):
    original = write_paragraphs("a.docx", *TEXTS)
    assert "accept or reject 2 edits in Word" in gecfix("fix", "a.docx").stderr
    assert Path("a.docx").read_bytes() != original
    assert gecfix("undo").exit_code == 0
    assert Path("a.docx").read_bytes() == original


def test_interactive_applies_accepted_edits(model, gecfix):
    write_paragraphs("a.docx", *TEXTS)
    assert gecfix("fix", "-i", "a.docx", input="r\na\n").exit_code == 0
    data = Path("a.docx").read_bytes()
    assert read_text(data).endswith("It is teh end.\nI ate an egg.\n")
    assert read_text(data, "reject").endswith("I ate a egg.\n")


def test_baseline_survives_new_paragraphs(model, gecfix):
    write_paragraphs("a.docx", *TEXTS)
    gecfix("check", "a.docx", "--baseline", "b.json", "--update-baseline")
    write_paragraphs("a.docx", "We recieve it.", *TEXTS)
    assert list_findings(gecfix, "a.docx", "--baseline", "b.json", keys=["original"]) == ["recieve"]


def test_changed_compares_paragraphs(model, gecfix):
    write_paragraphs("a.docx", *TEXTS)
    commit_all()
    write_paragraphs("a.docx", "We recieve it.", *TEXTS)
    write_paragraphs("new.docx", "I ate a egg.")
    arguments = "a.docx", "new.docx", "--changed"
    assert list_findings(gecfix, *arguments, keys=["original"]) == ["recieve", "a"]


def test_diff_is_a_comment_in_a_valid_patch(model, gecfix):
    original = write_paragraphs("b.docx", *TEXTS)
    write_files({"a.txt": ERROR_LINE, "c.txt": ERROR_LINE})
    commit_all()
    result = gecfix("fix", "--diff", "a.txt", "b.docx", "c.txt")
    assert result.exit_code == 1
    assert "# +It is the end.\n" in result.stdout
    assert "b.docx is a Word file" in result.stderr
    run_git("apply", input=result.stdout_bytes)
    assert Path("a.txt").read_text() == Path("c.txt").read_text() == FIXED_LINE
    assert Path("b.docx").read_bytes() == original


@pytest.mark.parametrize("option", ["--syntax=word", "--stdin-filename=a.docx"])
def test_standard_input_is_fixed(model, gecfix, option):
    result = gecfix("fix", "-", option, input=write_paragraphs("a.docx", "It is teh end."))
    assert read_text(result.stdout_bytes) == "It is the end.\n"


def test_files_are_read_only_when_named(model, gecfix):
    write_paragraphs("a.DOCX", "It is teh end.")
    write_files({"~$a.docx": "owner", "gecfix.toml": 'syntax = "text"'})
    assert list_paths(gecfix, ".") == []
    assert list_paths(gecfix, "a.DOCX") == ["a.DOCX"]
    assert list_paths(gecfix, "--syntax=auto", "a.DOCX", "~$a.docx") == ["a.DOCX"]


@pytest.mark.parametrize("is_repository", [False, True])
def test_included_files_are_found(model, gecfix, is_repository):
    write_files({"essays/~$a.docx": "owner", "gecfix.toml": 'include = ["essays/*.docx"]'})
    for name in ("essays/a.docx", "b.docx"):
        write_paragraphs(name, "It is teh end.")
    if is_repository:
        commit_all()
    assert list_paths(gecfix, ".") == ["essays/a.docx"]


def test_unwritable_finding_is_not_reported(model, gecfix):
    body = "<w:p>{It is the }<w:hyperlink>{the}</w:hyperlink>{ end.}</w:p><w:p>{It is the the end.}</w:p>"
    Path("a.docx").write_bytes(build_archive(build_members(body)))
    assert list_findings(gecfix, "a.docx", keys=["line"]) == ["2"]
