import errno
import os
import stat
from pathlib import Path

import pytest
from project_helpers import FIXED_TEXT, ORIGINAL_TEXT, assert_error, patch_reports


def test_fix_preserves_mode_and_symlinks(model, gecfix):
    target = Path("target.txt")
    target.write_text(ORIGINAL_TEXT)
    target.chmod(0o750)
    Path("link.txt").symlink_to(target)
    assert gecfix("fix", "link.txt", "target.txt").exit_code == 0
    assert Path("link.txt").is_symlink()
    assert target.read_text() == FIXED_TEXT
    assert stat.S_IMODE(target.stat().st_mode) == 0o750


def test_concurrently_modified_file_is_not_replaced(model, gecfix, monkeypatch):
    path = Path("a.txt")
    path.write_text(ORIGINAL_TEXT)
    patch_reports(monkeypatch, lambda _: path.write_text("Newer words."))
    assert_error(gecfix("fix"), "changed while")
    assert path.read_text() == "Newer words."
    assert_error(gecfix("undo"), "no fix to undo")


@pytest.mark.parametrize("successful_write_count", [0, 1, 2])
def test_full_disk_preserves_file(model, gecfix, project, monkeypatch, successful_write_count):
    Path("a.txt").write_text(ORIGINAL_TEXT)
    successful_writes = iter(range(successful_write_count))

    def fake_fsync(_):
        if next(successful_writes, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fake_fsync)
    assert_error(gecfix("fix"), "No space left")
    assert {path.name: path.read_text() for path in project.iterdir()} == {"a.txt": ORIGINAL_TEXT}
