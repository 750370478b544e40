"""The `html` format: one self-contained page with the corrections marked in the text."""

import shutil
from collections import Counter
from tempfile import SpooledTemporaryFile
from typing import TextIO

from gecfix.finding import Report
from gecfix.reports.html.page import FileCounts, format_page_end, format_page_start
from gecfix.reports.html.text import escape_name, format_marked_text
from gecfix.reports.writer import Writer
from gecfix.settings import LanguageCode, Settings

_MAX_BUFFERED_BYTES = 2**23  # beyond this, the page's body is buffered in a temporary file


class HtmlWriter(Writer):
    """Buffers the texts, because the counts precede them. A text without findings is left out."""

    def __init__(self, stream: TextIO, settings: Settings) -> None:
        super().__init__(stream, settings)
        self._body = SpooledTemporaryFile(_MAX_BUFFERED_BYTES, "w+", encoding="utf-8")  # noqa: SIM115 - `close` closes it
        self._files: list[FileCounts] = []
        self._languages: Counter[LanguageCode] = Counter()

    def write(self, report: Report) -> None:
        if not (report.lines_before and self._files):
            self._files.append(FileCounts(report.name, Counter()))
        if not report.findings:
            return
        rule_counts = self._files[-1].rule_counts
        if not rule_counts:
            self._body.write(f'<h2 id="file-{len(self._files)}">{escape_name(report.name)}</h2>\n')
        self._body.writelines(format_marked_text(report, first_number=self._languages.total() + 1))
        rule_counts.update(finding.rule for finding in report.findings)
        self._languages.update(finding.message_language for finding in report.findings)

    def close(self) -> None:
        language = self.settings.message_language
        if language == "auto":
            language = max(self._languages, key=self._languages.__getitem__, default="en")
        with self._body as body:
            self.stream.write(format_page_start(self._files, language))
            body.seek(0)
            shutil.copyfileobj(body, self.stream)
            self.stream.write(format_page_end())
