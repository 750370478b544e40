"""Assign a rule name to an English edit from its tokens and their neighbours."""

from rapidfuzz.distance import OSA

from gecfix.languages.en import lexicon
from gecfix.languages.en.function_words import (
    AGREEING,
    ARTICLES,
    AUXILIARIES,
    PREPOSITIONS,
    PRONOUNS,
)
from gecfix.languages.en.word_classes import find_verb_governor, is_base_verb, is_used_as_verb


def classify_english_edit(
    source: list[str], target: list[str], before: list[str], after: list[str]
) -> str:
    """Return the rule for replacing `source` with `target`, between `before` and `after`."""
    changed = {*source, *target}
    if changed <= ARTICLES:
        return "article"
    if changed == {"to"} and is_base_verb("".join(after[:1])):
        return "verb-form"
    if changed <= PREPOSITIONS:
        return "preposition"
    if any(changed <= group for group in AGREEING) and source and target:
        is_infinitive = target in (["have"], ["do"]) and find_verb_governor(before)
        return "verb-form" if is_infinitive else "agreement"
    if "".join(source).replace("'", "") == "".join(target).replace("'", ""):
        return "spelling"
    if changed == {"their", "there"}:
        return "spelling"
    if changed <= PRONOUNS:
        return "pronoun"
    if not source or not target:
        return "missing-word" if target else "extra-word"
    if changed <= AUXILIARIES:
        return "verb-form"
    if len(source) == len(target) == 1 and target[0] == source[0] + "'s":
        return "punctuation"
    pos_tags = (
        lexicon.get_shared_pos_tags(source[-1], target[-1]) if source[-1] != target[-1] else set()
    )
    if pos_tags:
        return _classify_inflection(source[-1], target[-1], pos_tags, before, after)
    return (
        "spelling"
        if len(source) == len(target) == 1 and _is_misspelling_of(source[0], target[0])
        else "word-choice"
    )


def _is_misspelling_of(source: str, target: str) -> bool:
    if not lexicon.is_known(source):
        return source[0].isalpha()
    is_near = OSA.distance(source, target) <= (1 if min(len(source), len(target)) < 5 else 2)
    return is_near and source != target + "ly"  # an adverb is chosen, not mistyped


def _classify_inflection(
    source: str, target: str, pos_tags: set[str], before: list[str], after: list[str]
) -> str:
    if pos_tags == {"N"}:
        return "noun-number"
    longer, shorter = sorted((source, target), key=len, reverse=True)
    if not longer.endswith("s") or shorter not in lexicon.get_lemmas(longer, "V"):
        return "verb-form"
    if pos_tags != {"V"} and not is_used_as_verb(target, before, after):
        return "noun-number"
    return "verb-form" if target == shorter and find_verb_governor(before) else "agreement"
