"""The reason for a Chinese edit, from `reasons.toml` and the dictionary."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gecfix.languages.explanation import EditExcerpt, load_reason_table
from gecfix.languages.zh.dictionary import load_dictionary
from gecfix.languages.zh.scripts import simplify_character
from gecfix.messages import Message, create_message

_MAX_WORD_LENGTH = 8
_CONTEXT_LENGTH = 6  # characters on each side that are segmented with the edit
_CORPUS_SIZE = 6e7  # the sum of the dictionary's frequencies
_CHARACTER_FREQUENCY = 3000  # assumed for a word of one character
_REPETITION_DISTANCE = 4
_SYNONYM_DISTANCE = 10  # characters on each side that are searched for a synonym
_CLAUSE_END = re.compile("[，。；：？！]")
_FUNCTION_WORDS = frozenset("它是才就没不能会")
_COMPLEMENTS = frozenset("到完成进出来去起上下开住掉给见懂好")
_POSITION_WORDS = frozenset("中里内时")
_PHRASE = re.compile("是[从在以]|并[用不非]|家住|一个.+|.+的")  # entries that are usually two words
_PARTICLES = frozenset("的地得了着过是")  # the dictionary joins these to their neighbours


class _Word(NamedTuple):
    corrected: str
    original: str


def find_chinese_reason(excerpt: EditExcerpt) -> Message | None:
    """Return why the edit of `excerpt` is needed, or None if that is not known."""
    table, source, target = load_reason_table("zh"), excerpt.source.strip(), excerpt.target.strip()
    if source != target == "".join(map(simplify_character, source)):
        return create_message("traditional")
    word = _find_edited_word(excerpt.before, source, target, excerpt.after)
    by_pattern = table.match_patterns(excerpt.before, source, target, excerpt.after)
    by_word = word and (
        table.contrast_words(word.original, word.corrected) or _explain_word(excerpt, word)
    )
    by_contrast = table.contrast_words(source, target)
    if target in _FUNCTION_WORDS and source:
        reasons = by_pattern, by_contrast, by_word
    elif source and target and not {source, target} <= _PARTICLES:
        # Inside a word, a character does not have the meaning that it has alone.
        reasons = by_word, by_pattern, by_contrast
    elif word and target and target not in _PARTICLES and target not in table.classes["measure"]:
        reasons = by_word, None, None
    else:
        reasons = by_pattern, by_word, None
    return (
        next(filter(None, reasons), None)
        or _explain_typo(excerpt)
        or _explain_collocation(excerpt, word or _Word(target, source))
        or table.match_patterns(excerpt.before, source, target, excerpt.after, is_fallback=True)
        or (None if target else _explain_redundancy(excerpt))
    )


def _explain_collocation(excerpt: EditExcerpt, word: _Word) -> Message | None:
    """Explain a replacement by `word` if its clause has a collocate of only the corrected word."""
    collocations = load_reason_table("zh").data.collocations
    clause = _CLAUSE_END.split(excerpt.before)[-1] + " " + _CLAUSE_END.split(excerpt.after)[0]
    accepted = collocations.get(word.original, "").split()
    for collocate in collocations.get(word.corrected, "").split() if excerpt.source else ():
        if collocate in clause and collocate not in accepted:
            return create_message("word-collocation", word=word.corrected, collocate=collocate)
    return None


def _explain_redundancy(excerpt: EditExcerpt) -> Message | None:
    """Explain a removal if the clause has another word of the same set of `synonyms`."""
    before, after = _CLAUSE_END.split(excerpt.before)[-1], _CLAUSE_END.split(excerpt.after)[0]
    context = f"{before[-_SYNONYM_DISTANCE:]} {after[:_SYNONYM_DISTANCE]}"
    for words in map(str.split, load_reason_table("zh").data.synonyms):
        if excerpt.source in words and (word := next((w for w in words if w in context), None)):
            return create_message("redundant-synonym", word=word)
    return None


def _explain_typo(excerpt: EditExcerpt) -> Message | None:
    """Explain a typing error that no word of the dictionary accounts for."""
    if excerpt.is_similar and excerpt.rule == "spelling":
        return create_message("similar-characters")
    nearby = excerpt.before[-_REPETITION_DISTANCE:], excerpt.after[:_REPETITION_DISTANCE]
    is_repeated = excerpt.rule == "extra-word" and any(excerpt.source in text for text in nearby)
    return (
        create_message("nearby-repetition")
        if is_repeated and excerpt.source not in _PARTICLES
        else None
    )


def _explain_word(excerpt: EditExcerpt, word: _Word) -> Message | None:
    source, target = excerpt.source.strip(), excerpt.target.strip()
    is_original_word = word.original in load_dictionary()
    if (
        not source
        and target in _COMPLEMENTS
        and word.corrected[1:] == target
        and load_dictionary()[word.corrected].is_verb
    ):
        return create_message("missing-complement", word=word.corrected)
    if not source:
        if target in _COMPLEMENTS | _POSITION_WORDS and len(word.corrected) == 2:
            return None  # as likely a word by itself, which the segmentation joined to a neighbour
        return (
            None
            if target == word.corrected
            else create_message("incomplete-word", word=word.corrected)
        )
    if not target:
        return create_message("interrupted-word", word=word.corrected)
    if excerpt.rule == "word-order":
        is_typo = not is_original_word and _PARTICLES.isdisjoint(target) and "不" not in target
        return create_message("reversed-word", word=word.corrected) if is_typo else None
    if is_original_word or target == word.corrected:
        arguments = {"word": word.corrected, "other": word.original}
        return create_message("similar-words", **arguments) if excerpt.is_similar else None
    if len(source) == len(target):
        return create_message("wrong-character", word=word.corrected)
    return None


def _find_edited_word(before: str, source: str, target: str, after: str) -> _Word | None:
    """Return the word of the corrected text that contains the whole edit, if there is one."""
    before, after = before[-_CONTEXT_LENGTH:], after[:_CONTEXT_LENGTH]
    text, start, end = before + target + after, len(before), len(before) + len(target)
    for word_start, word_end in _segment_text(text):
        contains_edit = word_start <= start and end <= word_end
        if (
            contains_edit
            and word_end - word_start > 1
            and (target or word_start < start < word_end)
        ):
            original = text[word_start:start] + source + text[end:word_end]
            return _Word(text[word_start:word_end], original)
    return None


def _segment_text(text: str) -> Iterator[tuple[int, int]]:
    """Yield the word spans of the likeliest segmentation of `text` under a unigram model."""
    dictionary = load_dictionary()
    best = {len(text): (1.0, len(text))}  # the probability of the suffix, and its first word's end
    for start in reversed(range(len(text))):
        options = [(_CHARACTER_FREQUENCY, start + 1)] + [
            (dictionary[text[start:end]].frequency, end)
            for end in range(start + 2, min(start + _MAX_WORD_LENGTH, len(text)) + 1)
            if text[start:end] in dictionary and not _PHRASE.fullmatch(text, start, end)
        ]
        best[start] = max((count / _CORPUS_SIZE * best[end][0], end) for count, end in options)
    start = 0
    while start < len(text):
        yield start, best[start][1]
        start = best[start][1]
