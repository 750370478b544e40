"""Findings, and the report that holds one text's findings."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property

from gecfix.settings import LanguageCode, Syntax

# The values of `Finding.held`.
ANCHOR = "it would change the heading's anchor"
ALIGNMENT = "it would break the alignment"
LINE_BREAK = "it would join two lines"
NO_CORRECTION = "no correction is certain"


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """`text[start:end]` should be `replacement`.

    Lines and columns count from 1, in code points, and the end is exclusive. An unfixable
    finding has no correction: its `replacement` equals `original`.
    """

    start: int
    end: int
    line: int
    column: int
    end_line: int
    end_column: int
    original: str
    replacement: str
    rule: str
    message: str
    confidence: float
    held: str | None = None  # why `fix` applies it only with --interactive
    group: int = 0  # findings that share it are applied together or not at all
    message_language: LanguageCode = "en"
    alternatives: tuple[Finding, ...] = ()  # each can be applied instead, and has its own span

    @property
    def fixable(self) -> bool:
        return self.held is None

    @property
    def has_correction(self) -> bool:
        return self.held != NO_CORRECTION

    @property
    def dictionary_word(self) -> str | None:
        """The word that, once in the dictionary, would silence this finding."""
        is_word_rule = self.rule in ("spelling", "word-choice", "capitalization")
        return self.original if is_word_rule and re.fullmatch(r"[\w'’]+", self.original) else None


class LineIndex:
    """Converts offsets in a text to lines and columns."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self.text))]

    def get_position(self, offset: int) -> tuple[int, int]:
        """Return the line and column of `offset`, counted from 1."""
        line = bisect_right(self.starts, offset)
        return line, offset - self.starts[line - 1] + 1

    def get_line_span(self, line: int) -> tuple[int, int]:
        """Return the offsets of `line`, without its line end."""
        start = self.starts[line - 1]
        end = self.starts[line] if line < len(self.starts) else len(self.text)
        while end > start and self.text[end - 1] in "\r\n":
            end -= 1
        return start, end


@dataclass
class Report:
    """One text's findings, and those that only `--level thorough` would add."""

    name: str
    text: str
    syntax: Syntax
    findings: list[Finding] = field(default_factory=list)
    thorough_findings: list[Finding] = field(default_factory=list)
    lines_before: int = 0  # for a chunk of a file; added to line numbers, not to offsets
    # Findings that this level would also report if the document's error rate were higher.
    borderline_findings: list[Finding] = field(default_factory=list)
    skipped_sentence_count: int = 0  # sentences in a language that is unsupported or not selected
    text_macros: tuple[str, ...] = ()  # the setting that `text` was parsed with

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.text)

    @property
    def fixes(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.fixable]
