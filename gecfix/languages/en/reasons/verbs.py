"""Reasons for English edits of verbs."""

import re
from collections.abc import Sequence

from gecfix.languages.en import lexicon
from gecfix.languages.en.function_words import (
    BE_FORMS,
    CORE_PREPOSITIONS,
    DETERMINERS,
    HAVE_FORMS,
    MODALS,
    OBJECT_PRONOUNS,
    PRONOUNS,
    SUBJECT_PRONOUNS,
    split_word_set,
)
from gecfix.languages.en.reasons.tokens import WordEdit, is_in_class
from gecfix.languages.en.word_classes import (
    ADVERBS,
    FINITE_AUXILIARIES,
    find_verb_governor,
    is_base_verb,
    is_mainly_verb,
    is_plural_noun,
    strip_adverbs,
)
from gecfix.messages import Message, create_message

_PERSONAL_SUBJECTS = SUBJECT_PRONOUNS - {"who"}
_PERFECT_AUXILIARIES = HAVE_FORMS | split_word_set(
    "haven't hasn't hadn't i've we've you've they've"
)
_PASSIVE_AUXILIARIES = BE_FORMS | split_word_set(
    "isn't aren't wasn't weren't i'm we're you're they're get gets got"
)
_BASE_PARTICIPLES = split_word_set("come become run put set cut read let hit shut split cost hurt")
_PAST_AUXILIARIES = split_word_set("was were had did didn't wasn't weren't")
_PAST_TIME = re.compile(
    r"\b(?:yesterday|last (?:night|week|weekend|month|year|summer|winter|spring|\w+day)|\w+ ago)\b"
)
_SUBJUNCTIVE_TRIGGERS = split_word_set(
    "let make help suggest recommend insist demand wish see hear watch"
)


def explain_agreement(edit: WordEdit) -> Message | None:
    """Explain `edit` if it makes a verb agree with its subject."""
    if edit.excerpt.rule != "agreement" or edit.target in ("much", "many"):
        return None
    head = strip_adverbs(edit.before)
    previous = "".join(head[-1:])
    is_singular = edit.target.removesuffix("n't").endswith("s")
    if not is_singular and any(
        _SUBJUNCTIVE_TRIGGERS.intersection(lexicon.get_lemmas(word, "V")) for word in head[-4:]
    ):
        return None
    is_subject = previous in _PERSONAL_SUBJECTS and not _is_coordinated_or_object(head)
    if is_subject:
        needs_singular = previous in ("he", "she", "it") or (previous, edit.target) == ("i", "was")
        message = create_message("pronoun-agreement", subject=_restore_case(previous))
        return message if is_singular == needs_singular else None
    if edit.following in _PERSONAL_SUBJECTS and edit.after[-1] == "?":
        return create_message("pronoun-agreement", subject=_restore_case(edit.following))
    if edit.following == ":":  # a label
        return None
    is_ambiguous = lexicon.get_lemmas(edit.target, "N") and not is_mainly_verb(edit.target)
    if is_ambiguous and edit.following not in DETERMINERS and previous not in PRONOUNS | {"this"}:
        return None
    if is_singular:
        return create_message("singular-subject")
    # A base form may also be an imperative, or follow "I" or "you" at a distance.
    has_plural = any(is_plural_noun(word) or word in ("they", "we", "these") for word in head[-8:])
    is_plural = edit.target.removesuffix("n't") in ("are", "were") or has_plural
    return create_message("plural-subject") if is_plural and previous != "and" else None


def explain_verb_form(edit: WordEdit) -> Message | None:
    """Explain `edit` if the words around a verb determine its form."""
    head = strip_adverbs(edit.before)
    previous, verb = "".join(head[-1:]), edit.target.rpartition(" ")[2]
    if edit.source == "to" and not verb:
        return _explain_removed_to(edit, head)
    if edit.target == "to" or edit.target.startswith("to "):
        infinitive = edit.following if edit.target == "to" else verb
        trigger = head[-2] if previous in OBJECT_PRONOUNS and len(head) > 1 else previous
        if infinitive in lexicon.get_lemmas(infinitive, "V") and is_in_class(
            trigger, "infinitive_verb"
        ):
            return create_message("infinitive", trigger=trigger)
        if not edit.source and is_base_verb(infinitive) and not trigger.startswith("help"):
            return create_message("infinitive-marker", verb=infinitive)
    if " " in edit.target or edit.source == verb:
        return None
    if "V" not in lexicon.get_shared_pos_tags(edit.source.rpartition(" ")[2], verb):
        return None
    if edit.excerpt.rule not in ("verb-form", "spelling"):
        return None
    if edit.source.endswith("ed") and verb == edit.source[:-2] + edit.source[-3:]:
        return None  # the same form, with an undoubled consonant
    is_base = verb in lexicon.get_lemmas(verb, "V")
    if previous == "to" and lexicon.get_lemmas(edit.source, "N") and not edit.following.isalpha():
        return None  # "to" may be a preposition, as in "subject to change"
    if is_base and (trigger := find_verb_governor(head) or _find_causative(head) or ""):
        return create_message("base-form", trigger=trigger)
    if previous in _PERSONAL_SUBJECTS and len(head) > 1 and edit.after[-1:] == ["?"]:
        previous = head[-2]
    if verb.endswith("ing") and not is_base:
        return _explain_ing_form(edit, previous)
    if (is_base and verb not in _BASE_PARTICIPLES) or verb in ("is", "are", "am", "has"):
        return None
    if verb.endswith("s") and verb != "was":
        return None
    if previous in _PERFECT_AUXILIARIES:
        return create_message("perfect-participle", trigger=_restore_case(previous))
    if previous in _PASSIVE_AUXILIARIES:
        return create_message("passive-participle", trigger=_restore_case(previous))
    if is_base:
        return None
    if re.search(r"(?:[^i]n|ne|u(?:ng|nk|m))$", edit.source) and _is_inflected(edit.source):
        is_past = FINITE_AUXILIARIES.isdisjoint(head[-4:]) and not edit.source.endswith("an")
        return create_message("participle-as-past") if is_past else None
    if edit.following == "by" and previous not in _PERSONAL_SUBJECTS:
        return create_message("participle-modifier")
    return _explain_past_tense(edit, previous)


def explain_auxiliary(edit: WordEdit) -> Message | None:
    """Explain `edit` if it inserts or removes a form of "be" or "have"."""
    verb = next((word for word in edit.after if word not in ADVERBS), "")
    lemmas = lexicon.get_lemmas(verb, "V")
    is_participle = bool(lemmas) and verb not in lemmas and not verb.endswith("s")
    if not edit.source and edit.target in BE_FORMS | HAVE_FORMS:
        if is_participle:
            return create_message("missing-auxiliary", verb=verb)
        return create_message("missing-verb") if edit.target in FINITE_AUXILIARIES else None
    if edit.target or FINITE_AUXILIARIES.intersection(strip_adverbs(edit.before)[-1:]):
        return None
    is_past = is_participle and not verb.endswith("ing")
    if edit.source in ("have", "has") and is_past:
        return create_message("past-without-auxiliary", verb=verb)
    is_finite = is_base_verb(verb) or (is_past and edit.previous in _PERSONAL_SUBJECTS)
    is_finite |= verb in FINITE_AUXILIARIES or (
        bool(lemmas) and verb.endswith("s") and not lexicon.get_lemmas(verb, "N")
    )
    if edit.source in BE_FORMS & FINITE_AUXILIARIES and is_finite:
        return create_message("verb-without-be", verb=verb)
    return None


def _explain_removed_to(edit: WordEdit, head: Sequence[str]) -> Message | None:
    if edit.following.endswith("ing") and head and is_in_class(head[-1], "gerund_verb"):
        return create_message("bare-infinitive", trigger=head[-1])
    trigger = find_verb_governor(head) or _find_causative(head)
    if head[-1:] in (["better"], ["rather"]):
        trigger = head[-1]
    is_verb = edit.following in lexicon.get_lemmas(edit.following, "V")
    return create_message("bare-infinitive", trigger=trigger) if trigger and is_verb else None


def _explain_ing_form(edit: WordEdit, previous: str) -> Message | None:
    if previous in _PASSIVE_AUXILIARIES:
        key = None if edit.target == "being" else "progressive"
    elif previous in CORE_PREPOSITIONS - {"to", "as", "than"} or is_in_class(
        previous, "gerund_verb"
    ):
        key = "gerund"
    elif previous in ("and", "or") and (
        verb := next(filter(_is_ing_form, reversed(edit.before)), None)
    ):
        return create_message("parallel-form", conjunction=previous, verb=verb)
    else:
        has_predicate = not edit.before and "," not in edit.after and "is" in edit.after
        key = "gerund-subject" if has_predicate else None
    return create_message(key, trigger=_restore_case(previous)) if key else None


def _explain_past_tense(edit: WordEdit, previous: str) -> Message | None:
    is_finite = previous in _PERSONAL_SUBJECTS | {"and"} or edit.target in _PAST_AUXILIARIES
    is_present = edit.source.endswith("s") or edit.source in (
        *lexicon.get_lemmas(edit.source, "V"),
        "are",
        "am",
    )
    is_perfect = edit.target == "had" and not edit.source.startswith("hav")
    if edit.source in MODALS:
        return None
    if not (is_finite and is_present) or {"if", "wish", "would"}.intersection(edit.before):
        return None
    context = [*edit.before, *edit.after]
    if not is_perfect and (match := _PAST_TIME.search(" ".join(context))):
        return create_message("past-time", trigger=match[0])
    trigger = next((word for word in context if word in _PAST_AUXILIARIES), None)
    return create_message("past-sequence", trigger=trigger) if trigger else None


def _find_causative(head: Sequence[str]) -> str | None:
    if head[-1:] == ["let's"]:
        return "let's"
    has_object = len(head) > 1 and head[-1] in OBJECT_PRONOUNS
    return " ".join(head[-2:]) if has_object and is_in_class(head[-2], "causative_verb") else None


def _is_coordinated_or_object(head: Sequence[str]) -> bool:
    """Return whether the pronoun that ends `head` may be only a part of the subject."""
    preceding = "".join(head[-2:-1])
    is_object = head[-1] in OBJECT_PRONOUNS and (
        preceding in CORE_PREPOSITIONS or preceding.endswith("ing")
    )
    return is_object or (preceding in ("and", "or") and head[-1] == "i")


def _is_inflected(word: str) -> bool:
    lemmas = lexicon.get_lemmas(word, "V")
    return bool(lemmas) and word not in lemmas


def _is_ing_form(word: str) -> bool:
    return word.endswith("ing") and _is_inflected(word)


def _restore_case(word: str) -> str:
    return word.capitalize() if word.partition("'")[0] == "i" else word
