"""The `terminology` rule: the `[replacements]` table, and the spellings of `dialect`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from gecfix.edits.edit import Edit, apply_edits
from gecfix.edits.words import HAN, HAN_CHARACTER, PLACEHOLDER, match_case
from gecfix.languages.base import Language
from gecfix.settings import Settings

_WORD_CHARACTER = rf"(?:[^\W{HAN}]|{PLACEHOLDER})"
_WORD_START = rf"(?<!{_WORD_CHARACTER})(?<!{_WORD_CHARACTER}[.'])"
_WORD_END = rf"(?!\.?{_WORD_CHARACTER}|'t\b)"
_PLAIN_WORD = re.compile(rf"{_WORD_START}[A-Za-z][a-z]++{_WORD_END}")
_CAPITALIZED_WORD = re.compile(r" [A-Z][a-z]")


class Terminology:
    """Finds the words that `settings.replacements` or `settings.dialect` spell differently."""

    def __init__(self, settings: Settings) -> None:
        self._dialect = settings.dialect
        self._replacements, self._pattern = _compile_terms(tuple(settings.replacements.items()))

    def find_term_edits(self, text: str, language: Language) -> Iterator[Edit]:
        """Yield an edit for each whole word or phrase of `text` that is a replacement's key."""
        for match in self._find_terms(text, language):
            replacement = self._replacements[match[0]]
            # A lower-case name inside a compound, as in "github-actions", is an identifier.
            is_hyphenated = "-" in text[max(match.start() - 1, 0) : match.end() + 1].replace(
                match[0], ""
            )
            if replacement != match[0] and not (is_hyphenated and match[0] == replacement.lower()):
                yield Edit(*match.span(), replacement)

    def find_dialect_edits(self, text: str, language: Language) -> Iterator[Edit]:
        """Yield an edit for each word of `text` in the other dialect, except names and terms."""
        if not self._dialect or not (spellings := language.get_dialect_spellings(self._dialect)):
            return
        term_offsets = {i for m in self._find_terms(text, language) for i in range(*m.span())}
        for match in _PLAIN_WORD.finditer(text):
            word, (start, end) = match[0], match.span()
            if word.lower() in spellings and start not in term_offsets:
                is_name = word[0].isupper() and (start or _CAPITALIZED_WORD.match(text, end))
                if not is_name:
                    yield Edit(start, end, match_case(spellings[word.lower()], word))

    def adapt_edit(self, text: str, edit: Edit, rule: str, language: Language) -> Edit | None:
        """Return a model's `edit` of `text` in the team's terms, or None if it reverts one.

        Args:
            text: The sentence.
            edit: The model's edit.
            rule: The rule of `edit`. A preferred term may be inflected, but not respelled.
            language: The language of `text`.
        """
        if not (self._pattern or self._dialect):
            return edit
        if rule in ("spelling", "capitalization") and any(
            self._replacements[match[0]] == match[0] and edit.overlaps(Edit(*match.span(), ""))
            for match in self._find_terms(text, language)
        ):
            return None
        replacement = edit.replacement
        for find_edits in (self.find_term_edits, self.find_dialect_edits):
            replacement = apply_edits(replacement, find_edits(replacement, language))
        is_change = replacement != text[edit.start : edit.end]
        return replace(edit, replacement=replacement) if is_change else None

    def _find_terms(self, text: str, language: Language) -> Iterator[re.Match[str]]:
        matches = self._pattern.finditer(text) if self._pattern else ()
        return (match for match in matches if language.is_whole_word(text, *match.span()))


@lru_cache(maxsize=8)
def _compile_terms(
    entries: tuple[tuple[str, str], ...],
) -> tuple[dict[str, str], re.Pattern[str] | None]:
    """Return the replacement of each term, and a pattern that matches the longest term first.

    A preferred term maps to itself, so that a key is never matched inside its own replacement.
    """
    explicit = {" ".join(key.replace("’", "'").split()): value for key, value in entries}
    capitalized = {
        match_case(key, "A"): match_case(value, "A") if value.islower() else value
        for key, value in explicit.items()
        if key.islower()
    }
    preferred = {value: value for value in (*explicit.values(), *capitalized.values())}
    replacements = capitalized | preferred | explicit
    alternatives = [
        _WORD_START * (not HAN_CHARACTER.match(term))
        + re.escape(term)
        + _WORD_END * (not HAN_CHARACTER.match(term[-1]))
        for term in sorted(replacements, key=len, reverse=True)
    ]
    return replacements, re.compile("|".join(alternatives)) if alternatives else None
