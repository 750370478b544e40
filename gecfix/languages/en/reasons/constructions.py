"""Reasons for English edits that name the construction of the corrected sentence.

They apply when no single neighbouring word accounts for the edit.
"""

from collections.abc import Sequence
from itertools import takewhile

from gecfix.edits.words import PLACEHOLDER, split_word_texts
from gecfix.languages.en import lexicon
from gecfix.languages.en.function_words import (
    BE_FORMS,
    CORE_PREPOSITIONS,
    DETERMINERS,
    HAVE_FORMS,
    SUBJECT_PRONOUNS,
)
from gecfix.languages.en.reasons.nouns import (
    SINGULAR_DETERMINERS,
    is_countable,
    is_noun,
    is_phrase_word,
)
from gecfix.languages.en.reasons.tokens import WordEdit, is_in_class
from gecfix.languages.en.word_classes import (
    FINITE_AUXILIARIES,
    find_verb_governor,
    is_base_verb,
    is_mainly_verb,
    is_plural_noun,
    strip_adverbs,
)
from gecfix.languages.explanation import load_reason_table
from gecfix.messages import Message, create_message

_CONJUNCTIONS = ("and", "or")
_DEGREE_ADVERBS = ("so", "very", "too", "thus", "therefore", "well")


def explain_phrase(edit: WordEdit) -> Message | None:
    """Explain `edit` if it completes one of the `phrases` in `reasons.toml`."""
    before = " " + "".join(f"{token} " for token in edit.before)
    text = before + "".join(f"{token} " for token in (*edit.target.split(), *edit.after))
    start, end = len(before), len(before) + len(edit.target)
    for phrase in load_reason_table("en").phrases if edit.source != edit.target else ():
        index = text.find(f" {phrase} ", max(end - len(phrase) - 1, 0))
        if 0 <= index < start - (not edit.target):
            return create_message("fixed-phrase", phrase=phrase)
    return None


def explain_definiteness(edit: WordEdit) -> Message | None:
    """Explain `edit` if it inserts or removes "the"."""
    phrase = list(takewhile(is_phrase_word, edit.after))
    if {edit.source, edit.target} != {"", "the"} or not phrase:
        return None
    if edit.target:
        return create_message("definite-noun")
    written = split_word_texts(edit.excerpt.after)[: len(phrase)]
    if (
        written
        and edit.before
        and all(word[0].isupper() for word in written)
        and not is_plural_noun(phrase[-1])
    ):
        return create_message("name-without-article", name=" ".join(written))
    if edit.previous in FINITE_AUXILIARIES - BE_FORMS - HAVE_FORMS or not DETERMINERS.isdisjoint(
        edit.before[-2:]
    ):
        return None  # a stray article, which starts no noun phrase
    for noun in reversed(phrase if PLACEHOLDER not in phrase else ()):
        if is_noun(noun) and not (len(phrase) > 1 and is_mainly_verb(noun)):
            is_general = is_plural_noun(noun) or is_in_class(noun, "uncountable")
            is_general |= noun == phrase[-1] and not is_countable(noun)
            return create_message("general-noun") if is_general else None
    return None


def explain_number(edit: WordEdit) -> Message | None:
    """Explain `edit` if it changes the number of a noun that no quantifier governs."""
    if edit.excerpt.rule != "noun-number" or " " in edit.target or is_mainly_verb(edit.target):
        return None
    modifiers = list(takewhile(is_phrase_word, reversed(edit.before)))
    determiner = "".join(edit.before[: len(edit.before) - len(modifiers)][-1:])
    if edit.source not in lexicon.get_lemmas(edit.target, "N"):
        is_uncountable = not (is_plural_noun(edit.target) or is_countable(edit.target))
        return (
            create_message("uncountable")
            if is_uncountable and determiner not in SINGULAR_DETERMINERS
            else None
        )
    if determiner in SINGULAR_DETERMINERS or (
        edit.excerpt.target.strip().istitle() and edit.before
    ):
        return None
    if not DETERMINERS.isdisjoint((determiner, *edit.before[-3:])) or determiner.endswith("'s"):
        return create_message("plural-meaning") if is_countable(edit.source) else None
    is_bare = is_countable(edit.source) and "-" not in (determiner, edit.following)
    return create_message("bare-plural") if is_bare else None


def explain_verb_marker(edit: WordEdit) -> Message | None:
    """Explain `edit` if it removes "to", or a form of "be" or "do", before a verb."""
    verb = edit.following
    if edit.target or not lexicon.get_lemmas(verb, "V"):
        return None
    if edit.source == "to" and verb.endswith("ing") and not is_base_verb(verb):
        return create_message("ing-without-to", verb=verb)
    if (
        edit.source in BE_FORMS
        and is_in_class(verb, "intransitive_verb")
        and not verb.endswith("ing")
    ):
        return create_message("no-passive", verb=verb)
    if edit.source == "be" and is_base_verb(verb) and find_verb_governor(edit.before):
        return create_message("verb-without-be", verb=verb)
    if edit.source in ("do", "does", "did") and edit.before in (["what"], ["who"]):
        return create_message("subject-question")
    return None


def explain_inflection(edit: WordEdit) -> Message | None:
    """Explain `edit` if it changes a verb's form to that of its construction."""
    source, target = edit.source, edit.target
    if "V" not in lexicon.get_shared_pos_tags(source, target) or source == target:
        return None
    head = strip_adverbs(edit.before)
    previous = "".join(head[-1:])
    is_base = target in lexicon.get_lemmas(target, "V")
    if target.endswith("ing") and not is_base:
        if previous == "to":
            return create_message("gerund-after-to")
        if previous in CORE_PREPOSITIONS - {"as", "than"}:
            return create_message("gerund", trigger=previous)
        if is_in_class(previous, "ing_object_verb") or head[-2:] in (
            ["such", "as"],
            ["rather", "than"],
            ["no", "use"],
        ):
            return create_message("ing-noun")
        return create_message("ing-clause") if previous in ("", ",", "not") else None
    if is_base:
        if not head and edit.after[-1:] != ["?"] and edit.following in DETERMINERS:
            return create_message("imperative")
        auxiliary = next((word for word in reversed(head) if word in FINITE_AUXILIARIES), "")
        if (
            auxiliary in ("do", "does", "did")
            and previous not in (*_CONJUNCTIONS, ",", auxiliary)
            and auxiliary in head[-4:]
        ):
            return create_message("base-form", trigger=auxiliary)
    if previous in _CONJUNCTIONS and (verb := _find_parallel_verb(edit)):
        return create_message("parallel-form", conjunction=previous, verb=verb)
    is_present = source in lexicon.get_lemmas(source, "V") or source.endswith("s")
    return (
        _explain_ed_form(edit, head)
        if target.endswith("ed") and is_present and not is_base
        else None
    )


def _explain_ed_form(edit: WordEdit, head: Sequence[str]) -> Message | None:
    previous = "".join(head[-1:])
    if (previous in DETERMINERS - {"her", "that", "this"} or previous == "-") and is_noun(
        edit.following
    ):
        return create_message("participle-adjective")
    is_predicate = previous in _DEGREE_ADVERBS and not BE_FORMS.isdisjoint(head[-3:])
    if is_predicate or is_in_class(previous, "linking_verb"):
        return create_message("participle-state")
    # Without another verb before it, a verb that has an object is the clause's predicate.
    is_first_verb = not any(word in FINITE_AUXILIARIES or is_mainly_verb(word) for word in head)
    is_finite = (
        previous in SUBJECT_PRONOUNS
        or edit.following in DETERMINERS
        or (edit.target == "used" and edit.following == "to")
    )
    is_past = head and is_first_verb and is_finite and {"if", "wish", "to"}.isdisjoint(head)
    return create_message("past-action") if is_past else None


def _find_parallel_verb(edit: WordEdit) -> str | None:
    """Return the only earlier verb with the form of `edit.target`, if there is exactly one."""
    form = _classify_verb_form(edit.target)
    verbs = [
        word
        for word in edit.before
        if is_mainly_verb(word)
        and word not in FINITE_AUXILIARIES
        and _classify_verb_form(word) == form
    ]
    return verbs[0] if len(verbs) == 1 and edit.target not in FINITE_AUXILIARIES else None


def _classify_verb_form(verb: str) -> str:
    if verb in lexicon.get_lemmas(verb, "V"):
        return "base"
    return next((suffix for suffix in ("ing", "s") if verb.endswith(suffix)), "past")
