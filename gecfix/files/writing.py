"""Atomic file replacement."""

import hashlib
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from gecfix.errors import GecfixError


def compute_file_digest(path: Path) -> str:
    """Return the SHA-256 of the file at `path`, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_writable(path: Path) -> None:
    """Raise `GecfixError` if `path` is read-only, which a rename would not respect."""
    if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise GecfixError("read-only, so it was not changed")


def write_atomically(path: Path, data: IO[bytes], expected_digest: str | None = None) -> None:
    """Replace a file by renaming a temporary file over it.

    A new file gets mode 0600. An existing file keeps its mode and owner.

    Args:
        path: The file to write. Symbolic links are followed, and remain links.
        data: The new contents, read from the current position.
        expected_digest: If given, the file is replaced only if it still has this SHA-256.
    """
    path = path.resolve()
    descriptor, temporary_path = tempfile.mkstemp(prefix=".gecfix-", suffix=".tmp", dir=path.parent)
    try:
        with open(descriptor, "wb") as file:
            shutil.copyfileobj(data, file)
            file.flush()
            os.fsync(descriptor)
        if path.exists():
            _copy_attributes(path, temporary_path)
        if expected_digest is not None and compute_file_digest(path) != expected_digest:
            raise GecfixError("changed while gecfix ran, so it was left alone; run it again")
        os.replace(temporary_path, path)
    except BaseException:
        with suppress(OSError):  # an interrupt can arrive after the rename
            os.unlink(temporary_path)
        raise


def _copy_attributes(path: Path, temporary_path: str) -> None:
    status = path.stat()
    for owner in (status.st_uid, -1):  # only root can set the owner; others keep the group
        with suppress(OSError, AttributeError):
            os.chown(temporary_path, owner, status.st_gid)
            break
    shutil.copystat(path, temporary_path)
    os.utime(temporary_path)
