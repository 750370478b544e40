"""Reasons for English edits of spelling, case and word form."""

from rapidfuzz.distance import OSA, Prefix

from gecfix.languages.en import lexicon
from gecfix.languages.en.function_words import ARTICLES, MODALS, SUBJECT_PRONOUNS
from gecfix.languages.en.reasons.tokens import WordEdit
from gecfix.languages.en.word_classes import find_verb_governor
from gecfix.messages import Message, create_message, load_templates

_MAX_MISSPELLING_DISTANCE = 3
_MIN_ROOT_LENGTH = 4
_ADJECTIVE_SUFFIXES = (
    "al",
    "ous",
    "ful",
    "ive",
    "ic",
    "ble",
    "rent",
    "gent",
    "dent",
    "ant",
    "cult",
    "less",
)
_NOUN_SUFFIXES = ("tion", "sion", "ment", "ness", "ty", "nce", "ncy", "ism", "ysi", "nse", "th")
_CONTRACTION_ENDINGS = ("n't", "'re", "'ve", "'ll", "'m", "'d")


def explain_misspelling(edit: WordEdit) -> Message | None:
    """Explain `edit` if its source is not a word."""
    source, target = edit.source, edit.target
    if not (source.isalpha() and target.isalpha()) or source == target:
        return None
    if lexicon.is_word(source) and source not in lexicon.load_misspellings():
        return None
    if target in lexicon.list_irregular_forms(source):
        pos_tag, key = (
            ("V", "irregular-verb") if source.endswith("d") else ("N", "irregular-plural")
        )
        if lemmas := [w for w in lexicon.get_lemmas(target, pos_tag) if source.startswith(w[:-1])]:
            return create_message(key, lemma=lemmas[0])
    index = Prefix.similarity(source, target)
    if index and target == source[:index] + source[index - 1 :]:
        return create_message("double-letter", letter=source[index - 1])
    if index and source == target[:index] + target[index - 1 :]:
        return create_message("extra-letter", letter=target[index - 1])
    swapped = source[index : index + 2]
    if len(target) > 2 and target == source[:index] + swapped[::-1] + source[index + 2 :]:
        return create_message("swapped-letters", letters=swapped[::-1], swapped=swapped)
    is_near = OSA.distance(source, target) <= _MAX_MISSPELLING_DISTANCE
    return create_message("misspelling") if is_near else None


def explain_non_word(edit: WordEdit) -> Message | None:
    """Explain `edit` if the lexicon lacks its source, which starts like its target."""
    source, target = (word.replace("'", "") for word in (edit.source, edit.target))
    if not (source.isalpha() and target.isalpha()) or lexicon.is_known(edit.source):
        return None
    if source == target and "'" in edit.source and "'" in edit.target:
        return create_message("apostrophe-position")
    is_plain_word = edit.excerpt.source.islower() and lexicon.is_word(edit.target)
    return (
        create_message("non-word")
        if is_plain_word and Prefix.similarity(source, target) > 1
        else None
    )


def explain_form(edit: WordEdit) -> Message | None:
    """Explain `edit` if it changes case, a space, an apostrophe or the suffix -ly."""
    source, target = edit.source, edit.target
    if not (source and target):
        return None
    if source == target:
        key = _select_case_message(edit)
    elif source.replace(" ", "") == target:
        key = "one-word"
    elif source == target.replace(" ", "") and "'" not in target:
        key = "separate-words"
    elif source == target.replace("'", "") and target.endswith(_CONTRACTION_ENDINGS):
        key = "contraction"
    elif target.endswith("'s") and source in (target[:-2], target[:-2] + "s"):
        is_pronoun = target[:-2] in ("that", "what", "there", "here", "he", "she", "it", "where")
        key = "contraction" if is_pronoun else "possessive"
    elif source.endswith("'s") and target == source.replace("'", ""):
        key = "plural-apostrophe" if lexicon.get_lemmas(target, "N") else None
    elif _is_adverb_of(target, source):
        key = "adverb"
    else:
        key = "adjective" if _is_adverb_of(source, target) else None
    return create_message(key) if key else None


def explain_other_word(edit: WordEdit) -> Message | None:
    """Explain `edit` if its source is another class of the same root, or a look-alike."""
    source, target = edit.source, edit.target
    if not (source.isalpha() and target.isalpha()) or source == target:
        return None
    if Prefix.similarity(source, target) >= _MIN_ROOT_LENGTH:
        keys = [_find_class_key(word) for word in (source, target)]
        if keys[0] and keys[1] and keys[0] != keys[1]:
            source_class, target_class = (load_templates()[key] for key in keys if key)
            return create_message(
                "word-class", source_class=source_class, target_class=target_class
            )
    if message := _explain_derivation(edit):
        return message
    is_related = (
        Prefix.similarity(source, target) == min(len(source), len(target)) > _MIN_ROOT_LENGTH
    )
    is_related |= all(
        word.endswith(("er", "st", "worse")) for word in (source, target)
    ) and source.endswith("st") != target.endswith("st")
    is_look_alike = edit.excerpt.rule == "spelling" and lexicon.is_word(source) and not is_related
    is_look_alike &= not ({source, target} <= MODALS or {source, target} == {"make", "take"})
    return create_message("look-alike") if is_look_alike else None


def _explain_derivation(edit: WordEdit) -> Message | None:
    """Explain `edit` if its target is an adjective, noun or verb of its source's root."""
    source, target = edit.source, edit.target
    if not (source.isalpha() and target.isalpha() and lexicon.is_word(source)):
        return None
    if Prefix.similarity(source, target) < max(min(len(source), len(target)) - 2, _MIN_ROOT_LENGTH):
        return None
    source_tags, target_tags = (
        {tag for tag in "NV" if lexicon.get_lemmas(word, tag)} for word in (source, target)
    )
    is_derived = target.startswith(source[:-1]) and target.endswith((*_ADJECTIVE_SUFFIXES, "y"))
    is_noun_position = (target_tags == {"N"} or edit.previous in ARTICLES) and not (
        target.endswith(_ADJECTIVE_SUFFIXES) or (target.endswith("ing") and edit.following != "of")
    )
    if is_derived and source_tags and not target_tags and not target.endswith("ly"):
        key = "adjective-class"
    elif (
        "N" in target_tags - source_tags
        and is_noun_position
        and (source_tags or source.endswith(_ADJECTIVE_SUFFIXES))
        and target != source + "s"
    ):
        key = "noun"
    elif "V" in target_tags - source_tags and (
        edit.previous in SUBJECT_PRONOUNS or find_verb_governor(edit.before)
    ):
        key = "verb"
    else:
        return None
    return create_message("required-class", target_class=load_templates()[key])


def _find_class_key(word: str) -> str | None:
    """Return the template key for the class of `word`, if it has only one."""
    is_noun, is_verb = (bool(lexicon.get_lemmas(word, pos_tag)) for pos_tag in "NV")
    if word.endswith(_ADJECTIVE_SUFFIXES):
        return None if is_noun or is_verb or not lexicon.is_word(word) else "adjective-class"
    if is_noun and word.removesuffix("s").endswith(_NOUN_SUFFIXES):
        return "noun"
    return "verb" if is_verb and not is_noun and not word.endswith(("ed", "ing")) else None


def _select_case_message(edit: WordEdit) -> str | None:
    written = edit.excerpt.target.strip()
    starts_sentence = edit.previous in ("", ".", "?", "!")
    if written.islower():
        return None if starts_sentence else "lower-case"
    if written.partition("'")[0] == "I":
        return "capital-i"
    if starts_sentence and written.istitle():
        return "capital-first"
    if written.isupper() and len(written) > 1:
        return None if lexicon.is_word(written) else "capital-acronym"
    if written in lexicon.load_names():
        return "capital-name"
    previous = "".join(edit.excerpt.before.split()[1:][-1:])
    return (
        "capital-name-part"
        if written.istitle() and previous.isalpha() and previous.istitle()
        else None
    )


def _is_adverb_of(adverb: str, adjective: str) -> bool:
    forms = (adjective + "ly", adjective + "ally", adjective[:-1] + "ily", adjective[:-1] + "y")
    is_also_adverb = adjective in ("first", "last", "hard", "fast", "late", "near", "most")
    return (
        adverb.endswith("ly")
        and adverb in forms
        and lexicon.is_word(adjective)
        and not is_also_adverb
    )
