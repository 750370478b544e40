from pathlib import Path

import pytest
from project_helpers import ERROR_LINE, assert_error, commit_all, list_paths, run_git, write_files


def write_error_files(names):
    write_files(dict.fromkeys(names.split(), ERROR_LINE))


@pytest.fixture(params=["repository", "plain directory", "repository without git"])
def project_kind(request, project, monkeypatch):
    if request.param != "plain directory":
        run_git("init")
    if request.param == "repository without git":
        monkeypatch.setenv("PATH", "")


def test_directory_yields_prose_files_in_order(model, gecfix, project_kind):
    expected = "a.md z.md .github/c.md docs/b.rst docs/keep.txt docs/a/d.md"
    write_error_files(expected)
    write_error_files("LICENSE.txt requirements-dev.txt CMakeLists.txt x.py out/d.md docs/e.txt")
    write_error_files("node_modules/f.md old/g.md .hidden/h.md .i.md env/j.md env/pyvenv.cfg")
    write_files({".gitignore": "out/\n*e.txt\n", "docs/.gitignore": "!keep.txt"})
    write_files({"gecfix.toml": "exclude = ['old']"})
    Path("link.md").symlink_to("out/d.md")
    assert list_paths(gecfix) == expected.split()
    named = "old/g.md", "a.md", "LICENSE.txt", "out/d.md"
    assert list_paths(gecfix, *named, "--exclude", "a.*") == ["out/d.md"]


@pytest.mark.parametrize("invalid_line", ["build\\", "!", "[z-a]"])
def test_invalid_gitignore_line_keeps_other_lines(model, gecfix, project_kind, invalid_line):
    write_error_files("a.md out/b.md")
    write_files({".gitignore": f"{invalid_line}\nout/\n"})
    assert list_paths(gecfix) == ["a.md"]


def test_gitignore_negations(model, gecfix, project_kind):
    write_error_files("a.md b.txt docs/deep/c.md docs/d.txt")
    write_files({".gitignore": "*\n!*/\n!*.md\n"})
    assert list_paths(gecfix) == ["a.md", "docs/deep/c.md"]


def test_subdirectory_uses_gitignore_of_repository_root(model, gecfix, monkeypatch):
    run_git("init")
    write_error_files("docs/a.md docs/b.md")
    write_files({".gitignore": "/docs/b.md"})
    assert list_paths(gecfix, "docs") == ["docs/a.md"]
    monkeypatch.setenv("PATH", "")
    assert list_paths(gecfix, "docs") == ["docs/a.md"]


def test_excludes_file_and_info_exclude_are_read(model, gecfix, project):
    run_git("init")
    run_git("config", "core.excludesFile", str(project.parent / "ignore"))
    write_error_files("a.md b.md c.md")
    write_files({"../ignore": "b.md", ".git/info/exclude": "c.md"})
    assert list_paths(gecfix) == ["a.md"]


def test_tracked_files_are_checked_unless_deleted(model, gecfix):
    write_error_files("a.md b.md")
    commit_all()
    write_files({".gitignore": "*.md"})
    Path("b.md").unlink()
    assert list_paths(gecfix) == ["a.md"]


def test_submodules_and_nested_repositories_are_entered_only_when_named(model, gecfix):
    write_error_files("a.md ../library/b.md nested/c.md")
    commit_all("../library")
    commit_all("nested")
    run_git("init")
    run_git("submodule", "add", str(Path("../library").resolve()), "library")
    assert list_paths(gecfix) == ["a.md"]
    assert list_paths(gecfix, "library") == ["library/b.md"]


def test_repository_below_plain_directory_is_listed_by_git(model, gecfix):
    run_git("init", "one")
    write_error_files("one/a.md one/b.md")
    write_files({"one/.git/info/exclude": "b.md"})
    assert list_paths(gecfix) == ["one/a.md"]


def test_hook_variables_do_not_redirect_git(model, gecfix, monkeypatch):
    write_error_files("docs/a.md docs/b.md")
    write_files({".gitignore": "b.md"})
    run_git("init")
    monkeypatch.setenv("GIT_DIR", ".git")
    assert list_paths(gecfix, "docs") == ["docs/a.md"]


def test_git_failure_is_an_error(model, gecfix):
    write_error_files("a.md")
    commit_all()
    Path(".git/index").write_text("damaged")
    assert_error(gecfix("fix"), "`git ls-files` failed")
    assert Path("a.md").read_text() == ERROR_LINE


@pytest.mark.parametrize(
    "name", ["LICENSE.TXT", "license.md", "NOTICE.md", "COPYING.txt", "LICENSE.MIT"]
)
def test_named_licence_is_skipped_unless_syntax_is_given(model, gecfix, name):
    write_error_files(name)
    result = gecfix("fix", name)
    assert (result.exit_code, Path(name).read_text()) == (0, ERROR_LINE)
    assert result.stderr == "No files were checked. Skipped 1 file as excluded or not prose.\n"
    assert list_paths(gecfix, name, "--syntax", "text") == [name]


@pytest.mark.parametrize("name", ["notice.md", "patents.md", "README.TXT", "license-faq.md"])
def test_prose_with_similar_name_is_checked(model, gecfix, name):
    write_error_files(name)
    assert list_paths(gecfix, name) == list_paths(gecfix) == [name]
