"""Apply findings to the bytes of files."""

from collections.abc import Sequence
from pathlib import Path

from gecfix.edits.edit import Edit
from gecfix.files.undo import FileRevision, UndoHistory
from gecfix.finding import Finding
from gecfix.pipeline.realignment import apply_realigned
from gecfix.project.checking import InputChunk


def fix_chunk(chunk: InputChunk, findings: Sequence[Finding], track_changes: bool = True) -> bytes:
    """Return the bytes of `chunk` with `findings` applied, in its original encoding.

    A Word file gets tracked changes if `track_changes` is set.
    """
    if not findings:
        return chunk.contents.data
    if chunk.word_document:
        edits = (Edit(finding.start, finding.end, finding.replacement) for finding in findings)
        return chunk.word_document.apply_edits(edits, track_changes)
    return chunk.contents.encode(apply_realigned(chunk.job.text, chunk.job.syntax, findings))


class FileRewriter:
    """Collects the fixed chunks of each file, and replaces the file after its last chunk.

    Args:
        history: Records each file before it is replaced.
    """

    def __init__(self, history: UndoHistory) -> None:
        self._history, self._revision = history, FileRevision()

    def write_chunk(self, chunk: InputChunk, data: bytes) -> None:
        """Use `data` as the new bytes of `chunk`. A file without changes is not written."""
        if not chunk.job.lines_before:
            self._revision = FileRevision()
        revision = self._revision
        revision.add_chunk(chunk.contents.data, data)
        if chunk.is_last and revision.before.digest() != revision.after.digest():
            self._history.write_file(Path(chunk.job.name), revision)
