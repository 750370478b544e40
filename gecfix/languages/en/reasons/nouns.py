"""Reasons for English edits of nouns, and of their articles and prepositions."""

from collections.abc import Sequence
from itertools import takewhile

from gecfix.edits.words import PLACEHOLDER, split_word_texts
from gecfix.languages.en import lexicon
from gecfix.languages.en.articles import INDEFINITE
from gecfix.languages.en.function_words import (
    DETERMINERS,
    OBJECT_PRONOUNS,
    PREPOSITIONS,
    PRONOUNS,
    split_word_set,
)
from gecfix.languages.en.reasons.tokens import WordEdit, is_in_class
from gecfix.languages.en.word_classes import (
    ADVERBS,
    FINITE_AUXILIARIES,
    NUMBER_WORDS,
    is_mainly_verb,
    is_plural_noun,
)
from gecfix.languages.explanation import load_reason_table
from gecfix.messages import Message, create_message

_PHRASE_BOUNDARIES = (
    DETERMINERS | PREPOSITIONS | PRONOUNS | FINITE_AUXILIARIES | NUMBER_WORDS | ADVERBS
)
_PHRASE_BOUNDARIES |= split_word_set(
    "and or but if when where while because so one various multiple numerous be"
)
SINGULAR_DETERMINERS = split_word_set("a an each every another one this")
_PLURAL_QUANTITIES = split_word_set(
    "one each any none some many most all number list couple lot lots set series variety pair"
)
_MAX_MODIFIER_COUNT = 3
# A noun is countable if its plural ranks within this factor of its singular.
_MAX_PLURAL_RANK_RATIO = 8


def explain_noun(edit: WordEdit) -> Message | None:
    """Explain `edit` if it changes the number of a noun."""
    source, target = edit.source, edit.target
    if edit.excerpt.rule not in ("noun-number", "spelling"):
        return None
    modifiers = list(takewhile(is_phrase_word, reversed(edit.before)))
    outside = edit.before[: len(edit.before) - len(modifiers)]
    determiner = "".join(outside[-1:]) if len(modifiers) <= _MAX_MODIFIER_COUNT else ""
    if any(is_plural_noun(word) for word in modifiers):
        determiner = ""
    if source in (target + "s", target + "es", target[:-1] + "ies"):
        if is_in_class(target, "invariant_plural"):
            return create_message("irregular-plural", lemma=target)
        if is_in_class(target, "uncountable") and determiner not in SINGULAR_DETERMINERS:
            return create_message("uncountable")
    if edit.excerpt.rule != "noun-number":
        return None
    is_plural = source in lexicon.get_lemmas(target, "N")
    is_head = not is_noun(edit.following) or is_mainly_verb(edit.following)
    if is_plural and (trigger := _find_plural_trigger(outside) if determiner else None):
        return create_message("plural-after", trigger=trigger)
    if not is_plural and not is_head:
        return create_message("noun-modifier", noun=edit.following)
    if not is_plural and determiner in SINGULAR_DETERMINERS and edit.following != "-":
        return create_message("singular-after", trigger=determiner)
    verbs = ("are", "were", "have") if is_plural else ("is", "was", "has")
    if edit.following in verbs and PREPOSITIONS.isdisjoint(outside[-2:]):
        return create_message("noun-before-verb", verb=edit.following)
    if is_plural and determiner in PREPOSITIONS and is_countable(source) and edit.previous != "-":
        return create_message("bare-plural")
    return None


def explain_article(edit: WordEdit) -> Message | None:
    """Explain `edit` if the noun phrase that follows determines its article."""
    source, target = edit.source, edit.target
    if source in INDEFINITE and target in INDEFINITE and source != target:
        words = split_word_texts(edit.excerpt.after)
        word = next((w for w in words if w[0].isalnum() or w[0] == PLACEHOLDER), PLACEHOLDER)
        return create_message("vowel-sound" if target == "an" else "consonant-sound", word=word)
    phrase = list(takewhile(is_phrase_word, edit.after))
    nouns = [word for word in phrase if is_noun(word)]
    noun = nouns[-1] if nouns and len(phrase) <= _MAX_MODIFIER_COUNT + 1 else ""
    if not source and (
        target in INDEFINITE
        or (target == "the" and is_countable(noun) and not any(map(is_plural_noun, nouns)))
    ):
        return create_message("singular-needs-article")
    postmodifier = "".join(edit.after[len(phrase) : len(phrase) + 1])
    if (
        target == "the"
        and source in ("", *INDEFINITE)
        and phrase
        and postmodifier in ("of", "that", "which", "who")
    ):
        return create_message("identified-noun", word=postmodifier)
    if source in INDEFINITE and not target and noun:
        if (
            is_plural_noun(noun)
            and noun == phrase[-1]
            and not (len(nouns) > 1 and is_mainly_verb(noun))
        ):
            return create_message("plural-article", noun=noun)
        if is_in_class(noun, "uncountable"):
            return create_message("uncountable-article", noun=noun)
    return None


def explain_preposition(edit: WordEdit) -> Message | None:
    """Explain `edit` if the word before a preposition selects it."""
    if edit.source and edit.source not in PREPOSITIONS:
        return None
    if not edit.target:
        is_transitive = is_in_class(edit.previous, "transitive_verb")
        follows_determiner = "".join(edit.before[-2:-1]) in DETERMINERS
        return (
            create_message("no-preposition", word=edit.previous)
            if is_transitive and not follows_determiner
            else None
        )
    has_object = edit.previous in OBJECT_PRONOUNS and len(edit.before) > 1
    word = edit.before[-2] if has_object else edit.previous
    forms = {word, *lexicon.get_lemmas(word, "V"), *lexicon.get_lemmas(word, "N")}
    collocates = load_reason_table("en").data.collocations.get(edit.target, "").split()
    if forms.isdisjoint(collocates) or edit.excerpt.rule == "verb-form":
        return None
    return create_message("collocation", word=word)


def _find_plural_trigger(outside: Sequence[str]) -> str | None:
    """Return the quantifier that ends `outside`, the tokens before a noun phrase."""
    last = outside[-1]
    if last in NUMBER_WORDS or is_in_class(last, "plural_quantifier") or last == "all":
        return last
    if last.isdecimal() and len(last) < 4 and int(last) > 1:
        return last
    phrase = outside[:-1] if last in DETERMINERS else outside
    is_partitive = len(phrase) > 1 and phrase[-1] == "of" and phrase[-2] in _PLURAL_QUANTITIES
    return f"{phrase[-2]} of" if is_partitive else None


def is_phrase_word(word: str) -> bool:
    """Return whether `word` can be a noun or one of its modifiers."""
    is_word = word.isalpha() or word == PLACEHOLDER or (word.isalnum() and not word.isdigit())
    return is_word and word not in _PHRASE_BOUNDARIES


def is_noun(word: str) -> bool:
    """Return whether `word` can be a noun, other than a gerund."""
    return is_phrase_word(word) and bool(lexicon.get_lemmas(word, "N")) and not word.endswith("ing")


def is_countable(noun: str) -> bool:
    """Return whether the singular `noun` has a frequent plural."""
    ranks = lexicon.load_word_ranks()
    return not is_in_class(noun, "uncountable") and any(
        plural in ranks and ranks[plural] < _MAX_PLURAL_RANK_RATIO * ranks.get(noun, 0)
        for plural in lexicon.get_forms(noun, "N")[1:]
    )
