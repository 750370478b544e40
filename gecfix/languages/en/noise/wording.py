"""Errors in the choice of words. Many are made at random, and need `fluency` to be plausible."""

from collections.abc import Iterator

from gecfix.edits.edit import Edit
from gecfix.languages.en.function_words import split_word_set
from gecfix.languages.en.noise.sentence import (
    BE,
    DETERMINERS,
    FUNCTION_WORDS,
    HAVE,
    MODALS,
    OBJECTS,
    POSSESSIVES,
    PREPOSITIONS,
    SUBJECTS,
    EnglishSentence,
    get_inflections,
)
from gecfix.languages.noise.corrupter import Corruption, choose_by_frequency, sample_items

_CLASSES = [
    sorted(words)
    for words in (
        PREPOSITIONS,
        DETERMINERS - POSSESSIVES | {"that"},
        SUBJECTS | OBJECTS | {"this", "that", "there"},
        {"and", "but", "or", "so", "because", "if", "when", "while", "as", "that", "then"},
        {"that", "which", "who", "where", "what", "when", "how"},
        {"is", "are", "was", "be", "have", "has", "had", "do", "does", "did", "will"},
        {"very", "so", "too", "much", "more", "most", "really"},
    )
]
_INSERTED_WORDS = sorted(FUNCTION_WORDS - {"not", "no", "never", "i"})
_BEFORE_BE = split_word_set("it there that which who they to will")
_LINKS = {
    "and": "or with also",
    "or": "and",
    "but": "however and",
    "so": "therefore thus",
    "although": "despite even however",
    "because": "because_of for due_to",
    "even though": "even",
    "even if": "even",
    "whether": "if",
    "such as": "such as like_as",
    "so that": "for_that that",
}
# What learners reach for when they lack the exact word.
_GENERIC_WORDS = {
    "VERB": "make make do do have have get get take give put go know see use bring keep say find",
    "ADJ": "big big high good small low little strong hard bad large long great",
}


def corrupt_conjunction(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Replace, drop or add a conjunction or relative pronoun."""
    yield from sentence.replace_from_table(_LINKS, 0.25)
    for index, word in sentence:
        before, after = sentence.get_word(index - 1), sentence.get_word(index + 1)
        if word == "and" and before.isalpha():
            comma = Edit(sentence.words[index - 1].end, sentence.words[index].end, ",")
            yield from (Corruption(comma, 0.25), sentence.delete(index, 0.15))
        elif word in ("and", "so", "but") and before == ",":
            yield sentence.delete(index, 0.5)
        elif (
            word in ("who", "that", "which") and index and sentence.get_pos_tag(index - 1) == "NOUN"
        ):
            if after in BE | HAVE | MODALS or sentence.get_pos_tag(index + 1) == "VERB":
                yield sentence.delete(index, 0.8)
        elif word == "which" and before == ",":
            yield sentence.replace(index, sentence.choose_word("that that what it"), 1.5)
        elif before == "," and word in SUBJECTS | {"the", "there"}:
            if sentence.get_word(0) in ("although", "though", "while", "even"):
                yield sentence.insert(index, "but", 2)
            elif sentence.get_word(0) in ("because", "since", "as", "if", "when"):
                yield sentence.insert(index, sentence.choose_word("so so and"), 0.5)


def replace_function_word(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Use another function word of the same class."""
    for index, word in sentence:
        for options in (
            words for words in _CLASSES if word in words and not sentence.is_name(index)
        ):
            others = [option for option in options if option != word]
            if other := choose_by_frequency(sentence.rng, others, sentence.resources.counts):
                yield sentence.replace(index, other, 0.3 if word in ("the", "a") else 1)


def insert_function_word(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Add a random function word."""
    for index, word in sample_items(sentence.rng, list(sentence)):
        if (
            word.isalpha()
            and index
            and (
                stray := choose_by_frequency(
                    sentence.rng, _INSERTED_WORDS, sentence.resources.counts
                )
            )
        ):
            yield sentence.insert(index, stray)


def replace_with_generic_word(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Use a very common verb or adjective instead of the exact one."""
    for index, word in sentence:
        if (pos_tag := sentence.get_pos_tag(index)) in _GENERIC_WORDS:
            tag = next(
                (tag for tag, form in get_inflections(word, pos_tag).items() if form == word), ""
            )
            plain = sentence.choose_word(_GENERIC_WORDS[pos_tag])
            if (erroneous := get_inflections(plain, pos_tag).get(tag, word)) != word:
                yield sentence.replace(index, erroneous)


def replace_with_similar_word(sentence: EnglishSentence) -> Iterator[Corruption]:
    """A misspelling that is another word, as a spelling checker leaves it."""
    for index, word in sample_items(sentence.rng, list(sentence)):
        plain = len(word) > 3 and word in sentence.resources.common and not sentence.is_name(index)
        if plain and (
            other := choose_by_frequency(
                sentence.rng, sentence.resources.find_similar_words(word), sentence.resources.counts
            )
        ):
            yield sentence.replace(index, other)


def delete_function_phrase(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Two function words together, as "of the" and "it is"."""
    for index, word in sentence:
        after = sentence.get_word(index + 1)
        with_article = word in PREPOSITIONS and after in ("the", "a")
        if index and (with_article or (word in _BEFORE_BE and after in BE)):
            yield Corruption(Edit(sentence.words[index - 1].end, sentence.words[index + 1].end, ""))
