import os
from pathlib import Path

import pytest
from project_helpers import (
    ERROR_LINE,
    FIXED_LINE,
    assert_error,
    commit_all,
    list_findings,
    run_git,
    write_files,
)

OLD_TEXT = "It is teh end.\n\n" + "".join(f"Line {index} is fine.\n" for index in range(9))
NEW_TEXT = OLD_TEXT + ERROR_LINE


@pytest.fixture(autouse=True)
def clear_hook_variables(monkeypatch):
    for name in ("CI", "PRE_COMMIT", "PRE_COMMIT_FROM_REF", "PRE_COMMIT_TO_REF"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def modified_file(model):
    """`a.md`, with an error in its committed text and another on an uncommitted line."""
    write_files({"a.md": OLD_TEXT})
    commit_all()
    write_files({"a.md": NEW_TEXT})
    return Path("a.md")


def test_changed_and_since_select_new_lines(model, gecfix):
    write_files({"a.md": OLD_TEXT, "b.md": OLD_TEXT + "More."})
    assert_error(gecfix("check", "--changed"), "inside a git repository")
    run_git("init")
    assert len(list_findings(gecfix, "--changed")) == 2
    commit_all()
    run_git("mv", "a.md", "moved.md")
    write_files({"moved.md": "I ate a egg.\n" + OLD_TEXT, "new.md": "I ate a egg."})
    assert list_findings(gecfix, "--changed") == ["moved.md article", "new.md article"]
    commit_all()
    assert list_findings(gecfix, "--changed") == []
    assert list_findings(gecfix, "--since", "HEAD~") == ["moved.md article", "new.md article"]
    gecfix("fix", "--since", "HEAD~")
    assert Path("moved.md").read_text() == "I ate an egg.\n" + OLD_TEXT
    assert_error(gecfix("check", "--since", "missing"), "does not know")


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="chown needs root")
def test_repository_of_another_owner_is_an_error(gecfix, modified_file, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for path in (Path(), *Path().rglob("*")):
        os.chown(path, 1234, -1)
    assert_error(gecfix("fix", "--changed", "a.md"), "safe.directory")
    assert modified_file.read_text() == NEW_TEXT


@pytest.mark.parametrize("revision", ["HEAD", "HEAD:a.md"])
def test_missing_git_object_is_an_error(gecfix, modified_file, revision):
    object_id = run_git("rev-parse", revision)
    Path(".git/objects", object_id[:2], object_id[2:]).unlink()
    assert_error(gecfix("fix", "--changed", "a.md"), "git ")
    assert modified_file.read_text() == NEW_TEXT


def test_shallow_clone_asks_for_more_history(gecfix, modified_file, project, monkeypatch):
    run_git("checkout", "-b", "feature")
    commit_all()
    run_git("clone", "--depth=1", "--no-single-branch", project.as_uri(), "../clone")
    monkeypatch.chdir("../clone")
    assert_error(gecfix("check", "--since", "origin/main"), "fetch more history")
    assert_error(gecfix("check", "--since", "HEAD~"), "fetch more history")
    run_git("fetch", "--unshallow")
    assert list_findings(gecfix, "--since", "origin/main") == ["a.md agreement"]


def test_since_in_submodule_without_that_branch(model, gecfix):
    write_files({"../library/a.md": OLD_TEXT})
    run_git("init", "--initial-branch=trunk", "../library")
    commit_all("../library")
    commit_all()
    run_git("submodule", "add", str(Path("../library").resolve()), "library")
    commit_all()
    write_files({"library/a.md": NEW_TEXT})
    assert list_findings(gecfix, "--since", "main") == []
    assert list_findings(gecfix, "--since", "main", "library") == ["library/a.md agreement"]


def test_working_tree_encoding_is_applied_to_base_version(model, gecfix):
    write_files({".gitattributes": "*.md working-tree-encoding=UTF-16LE"})
    Path("a.md").write_bytes(OLD_TEXT.encode("utf-16-le"))
    commit_all()
    Path("a.md").write_bytes(NEW_TEXT.encode("utf-16-le"))
    assert gecfix("fix", "--changed").exit_code == 0
    assert Path("a.md").read_bytes() == (OLD_TEXT + FIXED_LINE).encode("utf-16-le")


def test_new_encoding_and_newlines_are_not_changes(model, gecfix):
    text = "It is teh café’s end.\n"
    Path("a.md").write_bytes(text.encode("cp1252"))
    commit_all()
    Path("a.md").write_bytes((text + ERROR_LINE).replace("\n", "\r\n").encode())
    assert list_findings(gecfix, "--changed") == ["a.md agreement"]


def test_changed_uses_pre_commit_range(gecfix, modified_file, monkeypatch):
    commit_all()
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "HEAD~")
    monkeypatch.setenv("PRE_COMMIT_TO_REF", "HEAD")
    assert list_findings(gecfix, "--changed", "a.md") == ["a.md agreement"]


def test_run_without_changes_says_so_and_fails_as_ci_hook(gecfix, modified_file, monkeypatch):
    commit_all()
    monkeypatch.setenv("PRE_COMMIT", "1")
    result = gecfix("check", "--changed", "a.md")
    assert result.exit_code == 0
    assert result.stderr == "No files were checked. Skipped 1 file with no change since HEAD.\n"
    monkeypatch.setenv("CI", "true")
    assert_error(gecfix("check", "--changed", "a.md"), "--from-ref")
