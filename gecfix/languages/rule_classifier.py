"""Assign a rule name to an edit: the language-independent rules, then the language's own."""

from typing import NamedTuple

from gecfix.edits.alignment import is_move
from gecfix.edits.edit import Edit
from gecfix.edits.words import split_word_texts
from gecfix.languages.base import Language

_CONTEXT_CHARACTERS = 80


class TokenEdit(NamedTuple):
    """An edit and its context, as lower-case tokens."""

    source_tokens: list[str]
    target_tokens: list[str]
    before: list[str]
    after: list[str]
    is_similar: bool  # the source and target sound or look alike


def classify_edit(sentence: str, edit: Edit, language: Language) -> str:
    """Return the name of the rule that `edit` to `sentence` belongs to."""
    source, target, before, after = (
        split_word_texts(text.lower())
        for text in (
            sentence[edit.start : edit.end],
            edit.replacement,
            sentence[max(edit.start - _CONTEXT_CHARACTERS, 0) : edit.start],
            sentence[edit.end : edit.end + _CONTEXT_CHARACTERS],
        )
    )
    if source == target:
        return "capitalization"
    if is_move(source, target):
        return "word-order"
    # Trailing tokens that only change case follow from the edit, and do not decide its rule.
    while source and target and source[-1] == target[-1]:
        after, source, target = [source[-1], *after], source[:-1], target[:-1]
    if not any(token[0].isalnum() for token in source + target):
        return "punctuation"
    if not target and source in (before[-len(source) :], after[: len(source)]):
        return "repeated-word"
    return language.classify_edit(TokenEdit(source, target, before, after, edit.is_similar))
