import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from project_helpers import ERROR_LINE, FIXED_LINE, assert_error, write_files

from gecfix.files import undo
from gecfix.files.undo import FileRevision, UndoHistory


def list_fixed_files():
    return sorted(path.name for path in Path().glob("*.txt") if path.read_text() == FIXED_LINE)


def write_fixed_file(history, name):
    Path(name).write_text(ERROR_LINE)
    revision = FileRevision()
    revision.add_chunk(ERROR_LINE.encode(), FIXED_LINE.encode())
    history.write_file(Path(name), revision)


def test_each_undo_reverts_one_fix(model, gecfix):
    write_files(dict.fromkeys(("a.txt", "b.txt", "c.txt"), ERROR_LINE))
    gecfix("fix", "a.txt")
    gecfix("fix")
    gecfix("fix")  # changes nothing, so it is not recorded
    newest, oldest = gecfix("undo", "--list").stdout.splitlines()
    assert newest.startswith("1 ") and newest.endswith("2 files: b.txt, c.txt")
    assert oldest.startswith("2 ") and oldest.endswith("1 file: a.txt")
    assert gecfix("undo").stdout == "b.txt\nc.txt\n"
    assert list_fixed_files() == ["a.txt"]
    assert gecfix("undo").exit_code == 0
    assert list_fixed_files() == []
    assert_error(gecfix("undo"), "no fix to undo")
    assert gecfix("undo", "--list").stdout == ""


def test_edited_file_keeps_its_record_and_does_not_block_older_fixes(model, gecfix):
    write_files(dict.fromkeys(("a.txt", "b.txt", "c.txt"), ERROR_LINE))
    gecfix("fix", "a.txt")
    gecfix("fix")
    Path("c.txt").write_text("Edited since.")
    assert_error(gecfix("undo"), "c.txt: edited since")
    assert list_fixed_files() == ["a.txt"]
    assert "c.txt (cannot be restored now)" in gecfix("undo", "--list").stdout
    assert gecfix("undo").stdout == "a.txt\n"
    assert_error(gecfix("undo"), "c.txt: edited since")
    Path("c.txt").write_text(FIXED_LINE)
    assert gecfix("undo").exit_code == 0
    assert list_fixed_files() == []


@pytest.mark.parametrize(("limit", "value"), [("MAX_FIX_COUNT", 1), ("MAX_HISTORY_SIZE", 10)])
def test_history_is_bounded(project, monkeypatch, limit, value):
    monkeypatch.setattr(undo, limit, value)
    for name in ("a.txt", "b.txt", "c.txt"):
        write_fixed_file(UndoHistory(project), name)
    assert len(list(project.parent.glob("state/undo/*/*"))) == 1
    assert UndoHistory(project).undo_fix() == [project / "c.txt"]


def test_concurrent_fixes_keep_all_records(gecfix, project):
    def run_fix(worker_index):
        history = UndoHistory(project)
        for index in range(5):
            write_fixed_file(history, f"{worker_index}-{index}.txt")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run_fix, range(4)))
    assert len(list_fixed_files()) == 20
    assert [gecfix("undo").exit_code for _ in range(4)] == [0] * 4
    assert list_fixed_files() == []


@pytest.mark.parametrize("is_renamed", [False, True])
def test_interrupt_at_rename_is_not_swallowed(model, gecfix, monkeypatch, is_renamed):
    write_files(dict.fromkeys(("a.txt", "b.txt"), ERROR_LINE))
    replace = os.replace

    def replace_and_interrupt(source, target):
        if is_renamed or Path(target).name != "a.txt":
            replace(source, target)
        if Path(target).name == "a.txt":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace_and_interrupt)
        assert gecfix("fix").exit_code == 130
    assert list_fixed_files() == ["a.txt"] * is_renamed
    assert gecfix("undo").stdout == "a.txt\n" * is_renamed
    assert list_fixed_files() == []


@pytest.mark.parametrize(
    ("pattern", "data", "message"),
    [
        ("*.json", "{", "damaged"),
        ("*.json", '{"format": 99}', "upgrade"),
        ("*.before", "These fi", "damaged"),
    ],
)
def test_damaged_or_newer_record_is_refused(model, gecfix, project, pattern, data, message):
    Path("a.txt").write_text(ERROR_LINE)
    gecfix("fix")
    next((project.parent / "state").rglob(pattern)).write_text(data)
    assert gecfix("undo", "--list").exit_code == 0
    assert_error(gecfix("undo"), message)
    assert list_fixed_files() == ["a.txt"]


def test_file_is_not_changed_without_state_directory(model, gecfix, project):
    Path("a.txt").write_text(ERROR_LINE)
    (project.parent / "state").write_text("not a directory")
    assert_error(gecfix("fix"), "GECFIX_STATE_DIR")
    assert list_fixed_files() == []


def test_undo_records_and_cache_are_private(model, gecfix, project):
    Path("a.txt").write_text(ERROR_LINE)
    gecfix("fix")
    for directory in ("state/undo", "cache/results"):
        assert (project.parent / directory).stat().st_mode & 0o077 == 0
