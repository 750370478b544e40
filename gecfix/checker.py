"""The Checker, which the command line, the language server and other programs all call."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import batched
from typing import Any, get_args

import msgspec

from gecfix.edits.candidate import Candidate
from gecfix.errors import GecfixError
from gecfix.finding import Finding, Report
from gecfix.inference.runtime import Runtime
from gecfix.models.manifest import Model
from gecfix.pipeline.analysis import CandidateTable, DocumentAnalysis
from gecfix.pipeline.assembly import DocumentFindings
from gecfix.pipeline.corrector import Corrector
from gecfix.pipeline.document_cache import DocumentCache
from gecfix.pipeline.levels import Thresholds
from gecfix.pipeline.realignment import apply_realigned
from gecfix.pipeline.rounds import MAX_ROUNDS
from gecfix.rules import check_rules
from gecfix.schema import convert, format_unknown_name
from gecfix.settings import Settings, Syntax

_BATCH_SENTENCES = 2000  # gathered across files, so that small files fill batches too
_CHARACTERS_PER_SENTENCE = 1000  # what a waiting text adds to a batch for its memory
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass
class CheckJob:
    """A text to check. If it is a chunk of a file, `lines_before` lines precede it."""

    name: str
    text: str
    syntax: Syntax
    settings: Settings
    lines_before: int = 0


type _QueuedJob = tuple[CheckJob, str, DocumentAnalysis | DocumentFindings]


class Checker:
    """Finds and fixes errors, and keeps its models loaded between calls.

    Args:
        settings: The base settings.
        **options: Config keys, with underscores, that override `settings`.

    Attributes:
        on_progress: Called with the number of sentences after each batch.
    """

    def __init__(self, settings: Settings | None = None, **options: Any) -> None:
        if options:
            overrides = {key.replace("_", "-"): value for key, value in options.items()}
            values = msgspec.to_builtins(settings or Settings()) | overrides
            settings = convert(values, Settings, "Checker")
        self.settings = settings or Settings()
        check_rules(self.settings.select + self.settings.ignore)
        self.on_progress: Callable[[int], None] = lambda sentence_count: None
        self._runtime = Runtime(self.settings.device, self.settings.threads)
        self._runtime.require_device()
        self._correctors: dict[str, Corrector] = {}
        self._models: dict[str, Model] = {
            model.manifest.language: model for model in map(Model.open, self.settings.model)
        }
        self._cache = None if self.settings.no_cache else DocumentCache(self._models.values())

    def check(self, text: str, syntax: Syntax = "auto") -> list[Finding]:
        """Return the findings in `text`, in order. `syntax` defaults to the option, or "text"."""
        return self._check_text(text, syntax).findings

    def fix(self, text: str, syntax: Syntax = "auto") -> str:
        """Return `text` with every fixable finding applied. `syntax` is as for `check`."""
        report = self._check_text(text, syntax)
        return apply_realigned(text, report.syntax, report.fixes)

    def report(self, job: CheckJob) -> Report:
        """Check one `job`. Raises `GecfixError` if its text cannot be read."""
        (result,) = self.run([job])
        if isinstance(result, GecfixError):
            raise result
        return result

    def run(self, jobs: Iterable[CheckJob]) -> Iterator[Report | GecfixError]:
        """Check `jobs` lazily and in order. An error in one text does not stop the others."""
        queue: list[_QueuedJob] = []
        sentence_count = 0
        for job in jobs:
            key = DocumentCache.compute_key(job.text, job.syntax, job.settings)
            try:
                cached = self._cache.get_findings(key) if self._cache else None
                work = cached or DocumentAnalysis(job.text, job.syntax, job.settings)
            except GecfixError as error:
                yield from self._flush_queue(queue)
                yield GecfixError(f"{job.name}: {error}")
                continue
            queue.append((job, key, work))
            sentence_count += 1 + len(job.text) // _CHARACTERS_PER_SENTENCE
            sentence_count += len(work.model_inputs) if isinstance(work, DocumentAnalysis) else 0
            if sentence_count >= _BATCH_SENTENCES:
                yield from self._flush_queue(queue)
                sentence_count = 0
        yield from self._flush_queue(queue)

    def get_corrector(self, language: str) -> Corrector:
        """Return the corrector for the `language` code; its networks load on first use."""
        if language not in self._correctors:
            model = self._models.get(language) or Model.open(f"shipped:{language}")
            self._correctors[language] = Corrector(model, self._runtime, not self.settings.no_cache)
        return self._correctors[language]

    def find_candidates(
        self, sentences: Sequence[tuple[str, str]], report_progress: bool = True
    ) -> CandidateTable:
        """Return the unscored candidates of `sentences`, each a language code and a text."""
        table: dict[str, dict[str, list[Candidate]]] = {}
        for batch in batched(sentences, _BATCH_SENTENCES, strict=False):
            for language in sorted({code for code, _ in batch}):
                texts = [text for code, text in batch if code == language]
                candidates = self.get_corrector(language).find_candidates(texts)
                table.setdefault(language, {}).update(candidates)
            self.on_progress(len(batch) if report_progress else 0)
        return table

    def _check_text(self, text: str, syntax: Syntax) -> Report:
        if syntax not in get_args(Syntax):
            raise GecfixError(format_unknown_name("syntax", syntax, get_args(Syntax)))
        if _SURROGATE.search(text):
            raise GecfixError("the text contains a lone surrogate, so it was decoded incorrectly")
        syntax = next((name for name in (syntax, self.settings.syntax) if name != "auto"), "text")
        return self.report(CheckJob("<text>", text, syntax, self.settings))

    def _get_thresholds(self, language: str) -> Thresholds:
        return self.get_corrector(language).thresholds

    def _flush_queue(self, queue: list[_QueuedJob]) -> Iterator[Report]:
        analyses = {key: work for _, key, work in queue if isinstance(work, DocumentAnalysis)}
        for round_index in range(MAX_ROUNDS):
            sentences = [item for analysis in analyses.values() for item in analysis.pending]
            table = self.find_candidates(sentences, report_progress=not round_index)
            for analysis in analyses.values():
                analysis.score_pending(table, self.get_corrector)
                analysis.apply_pending(self._get_thresholds)
        results = {key: a.collect_findings(self._get_thresholds) for key, a in analyses.items()}
        if self._cache and results:
            self._cache.put_findings(results)
        for job, key, work in queue:
            result = results[key] if isinstance(work, DocumentAnalysis) else work
            yield Report(
                job.name,
                job.text,
                job.syntax,
                findings=_shift_lines(result.findings, job.lines_before),
                thorough_findings=_shift_lines(result.thorough_findings, job.lines_before),
                borderline_findings=_shift_lines(result.borderline_findings, job.lines_before),
                lines_before=job.lines_before,
                skipped_sentence_count=result.skipped_sentence_count,
                text_macros=job.settings.text_macros,
            )
        queue.clear()


def _shift_lines(findings: Iterable[Finding], line_count: int) -> list[Finding]:
    return [
        replace(
            f,
            line=f.line + line_count,
            end_line=f.end_line + line_count,
            alternatives=tuple(_shift_lines(f.alternatives, line_count)),
        )
        for f in findings
    ]
