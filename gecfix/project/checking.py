"""Check a project's files with its settings. The command line and the server share this."""

import os
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, TYPE_CHECKING

from gecfix.checker import Checker, CheckJob
from gecfix.errors import GecfixError, describe_error
from gecfix.files.decoding import FileContents, open_file, read_chunks, read_whole
from gecfix.finding import LineIndex, Report
from gecfix.project.baseline import Baseline
from gecfix.project.config import ConfigResolver
from gecfix.project.discovery import get_syntax, is_word_name
from gecfix.settings import Settings

if TYPE_CHECKING:
    from gecfix.word.document import WordDocument

ErrorHandler = Callable[[GecfixError], None]
_STREAMED_SYNTAXES = ("lines", "tokens")


@dataclass(frozen=True)
class InputChunk:
    """A whole file, or consecutive lines of a streamed one."""

    job: CheckJob
    contents: FileContents
    is_last: bool
    word_document: WordDocument | None = None  # the source of `job.text` in the syntax "word"


def create_checker(settings: Settings, configs: ConfigResolver) -> Checker:
    """Return a checker for `settings`, which `configs` resolved.

    Raises:
        GecfixError: A model that only a config file names would download a backbone.
    """
    if settings.model and "model" not in configs.options:
        from gecfix.models.store import reject_unrequested_downloads

        for model_name in settings.model:
            reject_unrequested_downloads(model_name)
    return Checker(settings)


def read_files(
    paths: Iterable[Path], configs: ConfigResolver, allow_streaming: bool, on_error: ErrorHandler
) -> Iterator[InputChunk]:
    """Read and decode files lazily.

    Args:
        paths: The files.
        configs: The source of each file's settings.
        allow_streaming: Whether a large `lines` or `tokens` file may yield several chunks.
        on_error: Called for each file that cannot be read. The others are still read.
    """
    for path in paths:
        settings = configs.get_settings(path)
        try:
            if path.is_dir() or not path.exists():
                os.listdir(path)  # raises the OSError that explains why
            job = CheckJob(str(path), "", get_syntax(path, settings.syntax), settings)
            with open_file(path) as file:
                yield from _split_input(file, job, allow_streaming)
        except (OSError, GecfixError) as error:
            on_error(GecfixError(f"{path}: {describe_error(error)}"))


def read_stream(
    stream: IO[bytes], name: str, configs: ConfigResolver, allow_streaming: bool
) -> Iterator[InputChunk]:
    """Read and decode `stream` as if it were the file `name`.

    `configs` and `allow_streaming` are as in `read_files`. A `name` without a suffix is plain
    text, and an excluded one yields jobs without text.
    """
    path = Path(name)
    settings, is_excluded = configs.get_settings(path), configs.is_excluded(path)
    try:
        syntax = settings.syntax
        if syntax == "auto" or is_word_name(path):
            syntax = get_syntax(path, syntax) if path.suffix else "text"
        for chunk in _split_input(stream, CheckJob(name, "", syntax, settings), allow_streaming):
            yield replace(chunk, job=replace(chunk.job, text="")) if is_excluded else chunk
    except GecfixError as error:
        raise GecfixError(f"{name}: {error}") from error


def check_chunks(
    checker: Checker, chunks: Iterable[InputChunk], on_error: ErrorHandler
) -> Iterator[tuple[InputChunk, Report]]:
    """Yield each of `chunks` with its report from `checker`, or pass its error to `on_error`."""
    pending: deque[InputChunk] = deque()

    def generate_jobs() -> Iterator[CheckJob]:
        for chunk in chunks:
            pending.append(chunk)
            yield chunk.job

    for result in checker.run(generate_jobs()):
        chunk = pending.popleft()
        if isinstance(result, GecfixError):
            on_error(result)
            continue
        if chunk.word_document:
            from gecfix.project.word_files import remove_unwritable_findings

            remove_unwritable_findings(result, chunk.word_document)
        yield chunk, result


def filter_findings(
    report: Report, baseline: Baseline | None, changed_lines: Container[int] | None = None
) -> None:
    """Remove old findings from `report`. A group stays whole if any of its findings is new.

    Args:
        report: The report to modify.
        baseline: If given, the findings that it records are old.
        changed_lines: If given, the findings that touch none of these lines are old.
    """
    recorded = baseline.match_findings(report) if baseline else set()
    for findings in (report.findings, report.thorough_findings):
        new_groups = {
            finding.group
            for finding in findings
            if finding not in recorded
            and (
                changed_lines is None
                or any(line in changed_lines for line in range(finding.line, finding.end_line + 1))
            )
        }
        findings[:] = [finding for finding in findings if finding.group in new_groups]


def _split_input(file: IO[bytes], job: CheckJob, allow_streaming: bool) -> Iterator[InputChunk]:
    if job.syntax == "word":
        from gecfix.project.word_files import read_word_file

        contents, document = read_word_file(file)
        yield InputChunk(replace(job, text=contents.text), contents, True, document)
        return
    if allow_streaming and job.syntax in _STREAMED_SYNTAXES:
        parts = read_chunks(file, job.settings.encoding)
    else:
        parts = iter([(read_whole(file, job.settings.encoding), True)])
    line_count = 0
    for contents, is_last in parts:
        chunk_job = replace(job, text=contents.text, lines_before=line_count)
        yield InputChunk(chunk_job, contents, is_last)
        if not is_last:
            line_count += len(LineIndex(contents.text).starts) - 1
