"""What `check` and `fix` share: from the arguments to the reports, summary and exit status."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn

import click

from gecfix.cli import EXIT_ERROR, console
from gecfix.cli.console import format_count
from gecfix.cli.log import configure_logging
from gecfix.cli.options import get_explicit_options
from gecfix.cli.progress import ProgressReporter
from gecfix.errors import GecfixError
from gecfix.finding import Report
from gecfix.project import checking
from gecfix.project.baseline import Baseline
from gecfix.project.changes import ChangeDetector
from gecfix.project.checking import InputChunk
from gecfix.project.config import ConfigResolver
from gecfix.project.discovery import collect_files

PIPE_TIMEOUT = 1.0  # seconds to wait for data on an open pipe when no path is given


class LintRun:
    """One invocation of `check` or `fix`.

    Args:
        paths: The command's arguments: files, directories or `-`. Empty means `.`.
        options: The values of `linting_options`.
        include_old: Whether to ignore the baseline, `changed` and `since`.
    """

    def __init__(
        self, paths: Sequence[str], options: dict[str, Any], include_old: bool = False
    ) -> None:
        self.reads_stdin = "-" in paths
        if self.reads_stdin and len(paths) > 1:
            raise click.UsageError("- cannot be combined with other paths")
        if self.reads_stdin and sys.stdin is None:
            raise GecfixError("standard input is closed")
        config_path, verbose = options.pop("config"), options.pop("verbose")
        configure_logging(verbose)
        options["no_cache"] |= verbose  # a cached result would log nothing
        self.configs = ConfigResolver(get_explicit_options(options), config_path)
        targets = [Path(path) for path in paths or ["."]]
        # Settings for the whole run come from the config of the first path that is not excluded.
        included = (path for path in targets if not self.configs.is_excluded(path, path.is_dir()))
        first = (
            Path(options["stdin_filename"] or "-") if self.reads_stdin else next(included, Path())
        )
        self.settings = self.configs.get_settings(first / "-" if first.is_dir() else first)
        self.baseline = Baseline(Path(self.settings.baseline)) if self.settings.baseline else None
        if self.baseline and not include_old and not self.baseline.path.exists():
            raise GecfixError(
                f"the baseline {self.baseline.path} does not exist; "
                "`gecfix check --update-baseline` creates it"
            )
        self._include_old = include_old
        self._changes = None if include_old else ChangeDetector.from_settings(self.settings)
        self._checker = checking.create_checker(self.settings, self.configs)
        self._error_count = self._skipped_file_count = self._skipped_sentence_count = 0
        self._unchanged_file_count = 0
        self._has_word_findings = False
        self.paths = [Path(self.settings.stdin_filename or "-")]
        if not self.reads_stdin:
            self._select_files(targets)
        self._progress = ProgressReporter(len(self.paths))
        self._checker.on_progress = self._progress.add_sentences

    @property
    def file_count(self) -> int:
        """The number of files that have been checked."""
        return self._progress.completed_file_count

    def generate_reports(self, allow_streaming: bool = True) -> Iterator[tuple[InputChunk, Report]]:
        """Yield each chunk with its new findings. Without `allow_streaming`, a chunk is a file."""
        allow_streaming &= not self._changes
        if self.reads_stdin:
            name = self.settings.stdin_filename or "-"
            chunks = checking.read_stream(sys.stdin.buffer, name, self.configs, allow_streaming)
        else:
            chunks = checking.read_files(self.paths, self.configs, allow_streaming, self.add_error)
        try:
            for chunk, report in checking.check_chunks(self._checker, chunks, self.add_error):
                self._progress.clear()
                self._progress.completed_file_count += chunk.is_last
                self._skipped_sentence_count += report.skipped_sentence_count
                if not self._include_old:
                    self._remove_old_findings(chunk, report)
                self._has_word_findings |= report.syntax == "word" and bool(report.findings)
                yield chunk, report
        finally:
            self._progress.clear()

    def add_error(self, error: GecfixError) -> None:
        """Print `error`, which concerns one file, and make the exit status 2."""
        self._progress.clear()
        self._error_count += 1
        console.print_error(error)

    def finish(self, summary: str, has_findings: bool) -> NoReturn:
        """Print `summary` and what was skipped. Exit with 2 on errors, or 1 if `has_findings`."""
        parts = [summary if self.file_count else "No files were checked."]
        if self._changes and self._unchanged_file_count and not self.paths:
            files = format_count(self._unchanged_file_count, "file")
            parts.append(f"Skipped {files} with no change since {self._changes.base_revision}.")
        if self._error_count:
            parts.append(f"{format_count(self._error_count, 'file')} failed.")
        if self._skipped_file_count:
            files = format_count(self._skipped_file_count, "file")
            parts.append(f"Skipped {files} as excluded or not prose.")
        if self._skipped_sentence_count:
            sentences = format_count(self._skipped_sentence_count, "sentence")
            parts.append(f"Skipped {sentences} in an unsupported or unselected language.")
        if self._has_word_findings:
            parts.append("In Word files, line numbers count paragraphs.")
        sys.stdout.flush()
        console.print_message(" ".join(parts))
        sys.exit(EXIT_ERROR if self._error_count else int(has_findings))

    def _select_files(self, targets: Sequence[Path]) -> None:
        files, self._skipped_file_count = collect_files(targets, self.configs)
        changes = self._changes
        self.paths = [path for path in files if not (changes and changes.is_unchanged(path))]
        self._unchanged_file_count = len(files) - len(self.paths)
        # A CI checkout has no uncommitted changes, so this hook could never fail.
        is_ci_hook = os.environ.get("PRE_COMMIT") and os.environ.get("CI")
        if is_ci_hook and changes and changes.base_revision == "HEAD" and files and not self.paths:
            raise GecfixError(
                "no files were checked, because --changed compares with HEAD; in CI, use "
                "`pre-commit run --from-ref origin/main --to-ref HEAD` instead of --all-files"
            )

    def _remove_old_findings(self, chunk: InputChunk, report: Report) -> None:
        changed_lines = None
        if self._changes and (report.findings or report.thorough_findings):
            changed_lines = self._changes.find_changed_lines(
                Path(report.name), report.text, chunk.contents.encoding, report.syntax == "word"
            )
        checking.filter_findings(report, self.baseline, changed_lines)


def reject_piped_input(paths: Sequence[str], timeout: float = PIPE_TIMEOUT) -> None:
    """Raise a usage error if `paths` is empty and data arrives on stdin in `timeout` seconds."""
    if not paths and console.has_piped_input(timeout):
        raise click.UsageError(
            "standard input has data, but no path was given; "
            "pass `-` to read it, or `.` for the current directory"
        )
