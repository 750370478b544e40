"""A bounded stack of fixes for each project, which `gecfix undo` reverts one at a time."""

import hashlib
import io
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec

from gecfix.errors import GecfixError, describe_error
from gecfix.files.decoding import CHUNK_SIZE
from gecfix.files.writing import compute_file_digest, write_atomically
from gecfix.paths import create_private_directory, get_state_directory
from gecfix.schema import read_versioned

FORMAT = 1
MAX_FIX_COUNT = 20  # fixes kept for each project
MAX_HISTORY_SIZE = 2**30  # bytes kept for each project, besides the newest fix
_BACKUP_SUFFIX = ".before"
_ATTEMPTED_MARKER = "attempted"  # a file in a fix's directory; `undo` refused its records


class UndoRecord(msgspec.Struct):
    """The contents of `N.json`. The file's original bytes are in `N.before`."""

    format: int
    path: bytes
    before_sha256: str
    after_sha256: str


class FileRevision:
    """The new contents of a file, accumulated chunk by chunk, and both versions' digests."""

    def __init__(self) -> None:
        self.before, self.after = hashlib.sha256(), hashlib.sha256()
        self.data = tempfile.SpooledTemporaryFile(4 * CHUNK_SIZE)  # noqa: SIM115

    def add_chunk(self, before: bytes, after: bytes) -> None:
        """Append a chunk whose original bytes are `before` and whose new bytes are `after`."""
        self.before.update(before)
        self.after.update(after)
        self.data.write(after)


@dataclass(frozen=True)
class RecordedFix:
    """One run of `fix`: a directory, named by its time in nanoseconds, with a record a file."""

    directory: Path

    @property
    def time(self) -> datetime:
        """The local time of the first write."""
        return datetime.fromtimestamp(int(self.directory.name) / 1e9)

    @property
    def record_paths(self) -> list[Path]:
        """The records that have not been reverted, in the order of writing."""
        return sorted(self.directory.glob("*.json"), key=lambda path: (len(path.name), path.name))

    def read_records(self) -> Iterator[UndoRecord]:
        """Yield the records that are readable."""
        for record_path in self.record_paths:
            with suppress(GecfixError):
                yield read_versioned(record_path, UndoRecord, FORMAT)

    def is_blocked(self) -> bool:
        """Return whether `undo` refused the remaining files, and would refuse them again."""
        return (self.directory / _ATTEMPTED_MARKER).exists() and not any(
            _is_restorable(record_path) for record_path in self.record_paths
        )


class UndoHistory:
    """The recorded fixes of one project. All writes through one instance form one fix.

    Args:
        project_directory: The absolute path that identifies the project.
    """

    def __init__(self, project_directory: Path) -> None:
        name = hashlib.sha256(os.fsencode(project_directory)).hexdigest()[:24]
        self._directory = get_state_directory() / "undo" / name
        self._fix_directory: Path | None = None
        self._record_count = 0

    def write_file(self, path: Path, revision: FileRevision) -> None:
        """Record the contents of `path`, and then replace them with `revision`.

        Raises:
            GecfixError: No record can be kept, or the file changed after it was read.
        """
        record = UndoRecord(
            FORMAT,
            os.fsencode(path.resolve()),
            revision.before.hexdigest(),
            revision.after.hexdigest(),
        )
        with self._lock():
            self._fix_directory = self._fix_directory or self._directory / f"{time.time_ns():020}"
            record_path = self._fix_directory / f"{self._record_count}.json"
            try:
                self._save_record(path, record, record_path)
                revision.data.seek(0)
                write_atomically(path, revision.data, record.before_sha256)
            except OSError, GecfixError:
                _delete_record(record_path)
                raise
            except KeyboardInterrupt:
                if compute_file_digest(path) == record.before_sha256:  # before the rename
                    _delete_record(record_path)
                raise
            self._record_count += 1
            if self._record_count == 1:
                self._prune_fixes()

    def list_fixes(self) -> list[RecordedFix]:
        """Return the fixes that still have records, newest first."""
        directories = {path.parent for path in self._directory.glob("*/*.json")}
        return [RecordedFix(path) for path in sorted(directories)[::-1] if path.name.isdecimal()]

    def undo_fix(self) -> list[Path | GecfixError]:
        """Revert the newest fix that is not blocked.

        A refused file keeps its record, and is restored by a later call once that is possible.

        Returns:
            For each file, its path if it was restored, or the reason why it was not.
        """
        with self._lock():
            if not (fixes := self.list_fixes()):
                raise GecfixError("there is no fix to undo in this project")
            fix = next((fix for fix in fixes if not fix.is_blocked()), fixes[0])
            results: list[Path | GecfixError] = []
            for record_path in fix.record_paths:
                try:
                    results.append(_restore_file(record_path))
                    _delete_record(record_path)
                except GecfixError as error:
                    results.append(error)
            if fix.record_paths:
                (fix.directory / _ATTEMPTED_MARKER).touch()
            else:
                shutil.rmtree(fix.directory, ignore_errors=True)
            return results

    @contextmanager
    def _lock(self) -> Iterator[None]:
        """Serialize the writes and undos of concurrent processes in this project."""
        from filelock import FileLock

        lock = FileLock(self._directory.with_suffix(".lock"))
        with self._explain_state_errors():
            create_private_directory(self._directory.parent)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def _explain_state_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise GecfixError(
                f"not changed, because no undo record can be kept in {self._directory.parent}: "
                f"{describe_error(error)}; set GECFIX_STATE_DIR"
            ) from error

    def _save_record(self, path: Path, record: UndoRecord, record_path: Path) -> None:
        with path.open("rb") as original, self._explain_state_errors():
            record_path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(record_path.with_suffix(_BACKUP_SUFFIX), original)
            write_atomically(record_path, io.BytesIO(msgspec.json.encode(record)))

    def _prune_fixes(self) -> None:
        """Delete the oldest fixes beyond the limits, and directories without records."""
        kept, total_size = {self._fix_directory}, 0
        for fix in self.list_fixes()[:MAX_FIX_COUNT]:
            if fix.directory != self._fix_directory:
                total_size += sum(path.stat().st_size for path in fix.directory.iterdir())
            if total_size <= MAX_HISTORY_SIZE:
                kept.add(fix.directory)
        for directory in self._directory.iterdir():
            if directory not in kept:
                shutil.rmtree(directory, ignore_errors=True)


def _delete_record(record_path: Path) -> None:
    for path in (record_path, record_path.with_suffix(_BACKUP_SUFFIX)):
        with suppress(OSError):
            path.unlink()


def _is_restorable(record_path: Path) -> bool:
    try:
        record = read_versioned(record_path, UndoRecord, FORMAT)
        path = Path(os.fsdecode(record.path))
        return (
            compute_file_digest(path) == record.after_sha256
            and compute_file_digest(record_path.with_suffix(_BACKUP_SUFFIX)) == record.before_sha256
            and os.access(path.parent, os.W_OK)
        )
    except OSError, GecfixError:
        return False


def _restore_file(record_path: Path) -> Path:
    record = read_versioned(record_path, UndoRecord, FORMAT)
    path, backup_path = Path(os.fsdecode(record.path)), record_path.with_suffix(_BACKUP_SUFFIX)
    try:
        current_digest = compute_file_digest(path)
        if current_digest != record.before_sha256:
            if current_digest != record.after_sha256:
                raise GecfixError("edited since the fix, so it was left alone")
            if not backup_path.exists() or compute_file_digest(backup_path) != record.before_sha256:
                raise GecfixError(f"its backup, {backup_path}, is damaged, so it was left alone")
            with backup_path.open("rb") as backup:
                write_atomically(path, backup, current_digest)
    except (OSError, GecfixError) as error:
        raise GecfixError(f"{path}: {describe_error(error)}") from error
    return path
