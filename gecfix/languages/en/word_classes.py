"""Infer an English word's class from the lexicon and its lower-case neighbours."""

import re
from collections.abc import Sequence

from gecfix.edits.words import PLACEHOLDER
from gecfix.languages.en import lexicon
from gecfix.languages.en.function_words import (
    AUXILIARIES,
    DETERMINERS,
    MODALS,
    OBJECT_PRONOUNS,
    PREPOSITIONS,
    SUBJECT_PRONOUNS,
    split_word_set,
)

ADVERBS = split_word_set(
    "not also always often never only just then still already ever even sometimes now really "
    "usually actually simply probably"
)
DO_FORMS = split_word_set("do does did don't doesn't didn't")
MODAL_FORMS = MODALS | split_word_set("can't couldn't won't wouldn't shouldn't mustn't")
FINITE_AUXILIARIES = (AUXILIARIES - {"be", "been", "being", "having"}) | DO_FORMS | MODAL_FORMS
FINITE_AUXILIARIES |= split_word_set("isn't aren't wasn't weren't hasn't haven't hadn't")
NUMBER_WORDS = split_word_set(
    "two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty "
    "sixty hundred thousand million"
)
_CLAUSE_STARTS = split_word_set(
    ", ; : ( . but because if when while although though that which who where unless so whether"
)
_INDEFINITE_SUBJECTS = split_word_set(
    "everyone everybody someone somebody nobody anyone anybody everything something nothing people"
)
# The auxiliary and a short subject, as in "does this scarf".
_QUESTION_START = re.compile(
    r"(?:(?:wh\w+|how) )?(does|did|can|could|will|would|should) "
    r"(?:the|this|that|my|your|his|her|our|their) \w+"
)
# A word is mainly a verb if its most frequent -ed or -ing form ranks within this factor of it.
_MAX_VERB_RANK_RATIO = 6
_UNKNOWN_RANK = 10**6


def is_mainly_verb(word: str) -> bool:
    """Return whether `word` is a form of a verb that is seldom a noun."""
    ranks = lexicon.load_word_ranks()
    for lemma in lexicon.get_lemmas(word, "V"):
        forms = [f for f in lexicon.get_forms(lemma, "V")[1:] if not f.endswith("s")]
        best_rank = min((ranks.get(form, _UNKNOWN_RANK) for form in forms), default=_UNKNOWN_RANK)
        is_frequent = best_rank < _MAX_VERB_RANK_RATIO * ranks.get(lemma, _UNKNOWN_RANK)
        if is_frequent or not lexicon.get_lemmas(word, "N"):
            return True
    return False


def is_base_verb(word: str) -> bool:
    """Return whether `word` is the base form of a verb that is seldom a noun."""
    return word in lexicon.get_lemmas(word, "V") and is_mainly_verb(word)


def is_plural_noun(word: str) -> bool:
    """Return whether `word` is an inflected form of a noun, and no noun's base form."""
    lemmas = lexicon.get_lemmas(word, "N")
    return word == "people" or (bool(lemmas) and (word not in lemmas or len(lemmas) > 1))


def strip_adverbs(before: Sequence[str]) -> Sequence[str]:
    """Return the tokens `before` without the adverbs at their end."""
    while before and (before[-1] in ADVERBS or _is_ly_adverb(before[-1])):
        before = before[:-1]
    return before


def find_verb_governor(before: Sequence[str]) -> str | None:
    """Return the modal, form of "do" or "to" that ends `before`, and needs a verb's base form."""
    before = strip_adverbs(before)
    if len(before) > 1 and before[-1] in SUBJECT_PRONOUNS - {"who"}:  # a question
        return before[-2] if before[-2] in MODAL_FORMS | DO_FORMS else None
    if before and before[-1] in MODAL_FORMS | DO_FORMS | {"to"}:
        return before[-1]
    question = _QUESTION_START.fullmatch(" ".join(before))
    return question[1] if question else None


def is_used_as_verb(word: str, before: Sequence[str], after: Sequence[str]) -> bool:
    """Return whether `word`, a noun or a present-tense verb, is a verb in its correct sentence.

    Args:
        word: The base form or the form with -s.
        before: The tokens that precede it.
        after: The tokens that follow it.
    """
    has_suffix = word not in lexicon.get_lemmas(word, "V")
    if governor := find_verb_governor(before):
        return not has_suffix and (
            governor in MODAL_FORMS or is_mainly_verb(word) or _has_object(after)
        )
    head = strip_adverbs(before)
    previous, following = "".join(head[-1:]), "".join(after[:1])
    if previous in SUBJECT_PRONOUNS | _INDEFINITE_SUBJECTS | {"which"}:
        return True
    if previous in ("this", "that", "one"):
        return has_suffix or (previous == "that" and is_plural_noun("".join(head[-2:-1])))
    if (
        not previous
        or previous in DETERMINERS | PREPOSITIONS | NUMBER_WORDS | AUXILIARIES
        or previous.isdigit()
        or previous.endswith("'s")
        or following in FINITE_AUXILIARIES | {"of"}
    ):
        return False
    if len(head) < len(before) or _has_object(after):
        return True
    if not has_suffix and is_plural_noun(previous) and not is_mainly_verb(previous):
        return True
    is_noun = lexicon.get_lemmas(previous, "N") or not lexicon.is_word(previous)
    if not is_noun or not (previous.isalnum() or previous == PLACEHOLDER):
        return False
    if not following.isalnum() and not PREPOSITIONS.isdisjoint(head[-3:]):
        return False
    # After a noun, the word is the predicate, unless the clause has one already.
    starts = [index for index, token in enumerate(head) if token in _CLAUSE_STARTS]
    clause = head[starts[-1] + 1 :] if starts else head
    has_predicate = any(t in FINITE_AUXILIARIES | SUBJECT_PRONOUNS for t in clause)
    return (
        not has_predicate
        and has_suffix != is_plural_noun(previous)
        and (is_mainly_verb(word) or following == "to")
    )


def _has_object(after: Sequence[str]) -> bool:
    starts_object = (DETERMINERS | OBJECT_PRONOUNS) - {"that", "you", "every", "each", "this"}
    return bool(after) and after[0] in starts_object


def _is_ly_adverb(word: str) -> bool:
    return word.endswith("ly") and not any(lexicon.get_lemmas(word, tag) for tag in "NV")
