"""Filters: policies that reject an edit whatever its score. These apply to every language."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from gecfix.edits.candidate import Candidate
from gecfix.edits.edit import Edit
from gecfix.edits.words import PLACEHOLDER, split_word_texts
from gecfix.languages.base import Language
from gecfix.languages.document_statistics import DocumentStatistics
from gecfix.markup.sentences import Sentence
from gecfix.settings import Syntax

_SIC = re.compile(
    r"(?:[\"“][^\"“”]{0,400}|(?:\S{1,40} ){1,3}|\S{1,8})[\[(（](?:sic|原文如此)[\])）]"
    r"(?:[^\"“”]{0,400}[\"”])?"
)
# A short quotation mentions words rather than uses them. Brackets and braces hold labels and code.
_QUOTED = re.compile(
    r"(?<!\w)([\"'])\w[^\s\"]{0,40}(?: [^\s\"]{1,40}){0,2}?\1(?!\w)|“[^“”]{1,6}”|《[^《》]{1,80}》"
    r"|\[[^\[\]]{0,80}\]|\{[^{}]{0,200}\}|<[^<>]{1,80}>"
)


@dataclass
class EditContext:
    """An edit with the sentence and the document that filters inspect."""

    text: str  # the sentence as the model read it
    edit: Edit
    rule: str
    sentence: Sentence
    statistics: DocumentStatistics
    syntax: Syntax
    candidate: Candidate  # the correction that `edit` is part of

    @property
    def is_marked_up(self) -> bool:
        """Whether the syntax is one of technical documentation rather than of essays."""
        return self.syntax not in ("text", "lines", "tokens", "word")

    @property
    def source(self) -> str:
        return self.text[self.edit.start : self.edit.end]

    @property
    def before(self) -> str:
        return self.text[max(self.edit.start - 80, 0) : self.edit.start]

    @property
    def after(self) -> str:
        return self.text[self.edit.end : self.edit.end + 80]

    @property
    def is_in_fragment(self) -> bool:
        """Headings, cells and unfinished list items follow rules of their own."""
        role = self.sentence.block.role
        finished = self.text.rstrip("\"')”").endswith((*".?!:。？！：",))
        return role in ("heading", "cell") or (
            not finished and (role == "item" or self.is_marked_up)
        )

    def touches(self, start: int, end: int) -> bool:
        """Return whether the edit overlaps the characters from `start` to `end`."""
        return self.edit.start < end and start < self.edit.end


type EditFilter = Callable[[EditContext], bool]  # True rejects the edit


@lru_cache(maxsize=1)  # a sentence's edits are filtered consecutively
def _find_quoted_spans(text: str) -> list[tuple[int, int]]:
    patterns = [_QUOTED, _SIC] if "sic" in text or "原文" in text else [_QUOTED]
    return [match.span() for pattern in patterns for match in pattern.finditer(text)]


def touches_code_or_number(context: EditContext) -> bool:
    """Placeholders for code, and digits."""
    changed = context.source + context.edit.replacement
    return PLACEHOLDER in changed or any(map(str.isdigit, changed))


def touches_quotation(context: EditContext) -> bool:
    """Short quotations, text marked [sic], titles, and text in brackets."""
    return any(context.touches(*span) for span in _find_quoted_spans(context.text))


def touches_user_words(context: EditContext) -> bool:
    """The entries of `words`."""
    statistics, lower = context.statistics, context.text.lower()
    return not statistics.dictionary.isdisjoint(split_word_texts(context.source.lower())) or any(
        context.touches(*match.span())
        for phrase in statistics.phrases
        if phrase in lower
        for match in re.finditer(re.escape(phrase), lower)
    )


# The keys are the names that `--verbose` prints.
SHARED_FILTERS: dict[str, EditFilter] = {
    "code-or-number": touches_code_or_number,
    "quotation": touches_quotation,
    "user-words": touches_user_words,
}


def find_rejecting_filters(context: EditContext, language: Language) -> Iterator[str]:
    """Yield the name of each shared or `language` filter that rejects the edit in `context`."""
    for filters in (SHARED_FILTERS, language.get_filters()):
        yield from (name for name, rejects in filters.items() if rejects(context))
