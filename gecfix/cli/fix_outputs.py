"""The destinations of `gecfix fix`: the files themselves, a patch, or standard output."""

import sys
from pathlib import Path

import click

from gecfix.cli.console import ignore_broken_pipe, print_message
from gecfix.cli.run import LintRun
from gecfix.cli.undo import open_project_history
from gecfix.files.writing import check_writable
from gecfix.finding import Report
from gecfix.project.checking import InputChunk
from gecfix.project.fixing import FileRewriter
from gecfix.reports import make_writer
from gecfix.reports.diff import format_patch
from gecfix.reports.repository_paths import find_patch_root
from gecfix.reports.writer import Writer, escape_unprintable


class FixOutput:
    """Writes the fixed bytes to standard output. Subclasses write them elsewhere."""

    def check_destination(self, report: Report) -> None:
        """Raise `GecfixError` if the findings of `report` could not be written."""

    def write_chunk(self, chunk: InputChunk, report: Report, data: bytes) -> None:
        """Output `data`, which is `chunk` with findings of `report` applied."""
        sys.stdout.buffer.write(data)

    def close(self) -> None:
        """Finish the output after the last chunk."""


class InPlaceOutput(FixOutput):
    """Replaces the files, and lists their findings with `writer`, if any.

    The run continues if the reader of the listing exits, as in `gecfix fix | head`.
    """

    def __init__(self, writer: Writer | None) -> None:
        self._writer, self._rewriter = writer, FileRewriter(open_project_history())

    def check_destination(self, report: Report) -> None:
        if report.findings:
            check_writable(Path(report.name))

    def write_chunk(self, chunk: InputChunk, report: Report, data: bytes) -> None:
        self._rewriter.write_chunk(chunk, data)
        if self._writer:
            with ignore_broken_pipe(sys.stdout):
                self._writer.write(report)

    def close(self) -> None:
        if self._writer:
            with ignore_broken_pipe(sys.stdout):
                self._writer.close()


class PatchOutput(FixOutput):
    """Prints a patch whose file names are relative to the directory `root`."""

    def __init__(self, root: Path) -> None:
        self._root, self._has_outside_file = root, False

    def write_chunk(self, chunk: InputChunk, report: Report, data: bytes) -> None:
        path = Path(report.name).resolve()
        format_changes = _format_word_changes if chunk.word_document else _format_file_changes
        patch = format_changes(path.relative_to(self._root), chunk, data)
        self._has_outside_file |= bool(patch) and not path.is_relative_to(Path.cwd())
        if sys.stdout.isatty():  # a terminal would interpret control characters
            for line in patch.decode(errors="replace").split("\n")[:-1]:
                click.echo(escape_unprintable(line.rstrip("\r").expandtabs()))
        else:
            sys.stdout.buffer.write(patch)

    def close(self) -> None:
        if self._has_outside_file:  # `git apply` skips files outside its working directory
            print_message(f"Apply this patch in {self._root}.")


def _format_file_changes(path: Path, chunk: InputChunk, data: bytes) -> bytes:
    return format_patch(path, chunk.contents.data, data)


def _format_word_changes(path: Path, chunk: InputChunk, data: bytes) -> bytes:
    """Return a diff of the paragraphs as comment lines, which `git apply` and `patch` skip."""
    from gecfix.word.document import WordDocument

    if data == chunk.contents.data:
        return b""
    print_message(f"{path} is a Word file, so its diff is a comment that cannot be applied.")
    patch = format_patch(path, chunk.job.text.encode(), WordDocument(data).text.encode())
    return b"".join(b"# " + line for line in patch.splitlines(keepends=True))


def create_output(run: LintRun, diff: bool, interactive: bool) -> FixOutput:
    """Return the destination for `run`, given the `diff` and `interactive` flags."""
    if diff:
        return PatchOutput(find_patch_root(run.paths))
    if run.reads_stdin:
        return FixOutput()
    return InPlaceOutput(None if interactive else make_writer(run.settings, sys.stdout))
