from pathlib import Path

import pytest
from project_helpers import ERROR_LINE, FIXED_LINE, FIXED_TEXT, ORIGINAL_TEXT, run_git, write_files


@pytest.mark.parametrize(
    ("name", "encoding", "newline"),
    [
        ("a b.txt", "utf-8", "\n"),
        ("作文.txt", "utf-8-sig", "\r\n"),
        ('q" t.txt', "cp1252", "\n"),
        ("w.txt", "utf-16", "\r\n"),
    ],
)
def test_git_applies_patch(model, gecfix, name, encoding, newline):
    def build_file(text):
        document = text + "\n\n" + "This is fine.\n" * 9 + text + "\n\n" + text
        return document.replace("\n", newline).encode(encoding)

    Path(name).write_bytes(build_file(ORIGINAL_TEXT))
    result = gecfix("fix", "--diff")
    assert (result.exit_code, Path(name).read_bytes()) == (1, build_file(ORIGINAL_TEXT))
    run_git("apply", input=result.stdout_bytes)
    assert Path(name).read_bytes() == build_file(FIXED_TEXT)
    assert gecfix("fix", "--diff").exit_code == 0


@pytest.mark.parametrize("is_repository", [False, True])
@pytest.mark.parametrize("argument", ["../a.md", "link.md", "linked-directory/a.md"])
def test_patch_for_parent_path_or_symlink(
    model, gecfix, project, monkeypatch, is_repository, argument
):
    if is_repository:
        run_git("init")
    write_files({"a.md": ERROR_LINE, "docs/b.md": ERROR_LINE})
    monkeypatch.chdir("docs")
    Path("link.md").symlink_to("../a.md")
    Path("linked-directory").symlink_to("..")
    result = gecfix("fix", "--diff", argument, "b.md")
    assert f"Apply this patch in {project}." in result.stderr
    run_git("-C", project, "apply", input=result.stdout_bytes)
    assert Path("../a.md").read_text() == Path("b.md").read_text() == FIXED_LINE


@pytest.mark.parametrize("apply_directory", [".", ".."])
def test_patch_from_subdirectory_applies_there_and_at_root(
    model, gecfix, monkeypatch, apply_directory
):
    run_git("init")
    write_files({"docs/a.md": ERROR_LINE})
    monkeypatch.chdir("docs")
    run_git("-C", apply_directory, "apply", input=gecfix("fix", "--diff").stdout_bytes)
    assert Path("a.md").read_text() == FIXED_LINE
