"""Errors in noun phrases, prepositions, pronouns, word choice and word order."""

import re
from collections.abc import Iterator

from gecfix.languages.en.articles import get_indefinite_article
from gecfix.languages.en.function_words import split_word_set
from gecfix.languages.en.lexicon import is_word
from gecfix.languages.en.noise.sentence import (
    ADVERBS,
    ARTICLES,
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
from gecfix.languages.noise.corrupter import Corruption

_UNCOUNTABLE = split_word_set(
    "information advice knowledge equipment furniture homework research evidence news traffic "
    "luggage money music weather software feedback progress pollution transport work stuff food "
    "people children men women fun help time"
)
_TAKE_NO_ARTICLE = split_word_set("many most next last some this my another each")
_DETERMINERS = {
    "this": "these",
    "these": "this",
    "those": "that this",
    "many": "much",
    "much": "many",
    "another": "other an_other",
    "other": "another others",
    "others": "other",
    "few": "little",
    "fewer": "less",
    "any": "some no",
    "every": "all",
    "most": "most_of the_most",
    "a lot": "lot",
    "some": "some_of",
    "all": "every",
}
_PREPOSITIONS = {
    "in": "on on on at at at to of into for with by",
    "on": "in in in in at at of to for about with",
    "at": "in in in in on on to with",
    "to": "for for in in at with of on",
    "for": "to to to of of in on with during at",
    "of": "for for in in from about on to with at",
    "with": "to to by of in for on at",
    "from": "of of in to by for at since",
    "by": "with with from for in of on",
    "about": "of of for on with to in",
    "into": "in in to on",
    "during": "in for while",
    "since": "from for",
    "than": "that then as",
    "as": "like than",
    "like": "as",
    "among": "between in",
    "through": "by in",
    "over": "on in",
    "until": "to",
    "because of": "because",
    "despite": "despite_of although",
    "instead of": "instead",
}
_PRONOUNS = {
    "who": "which which what",
    "which": "what what who witch",
    "that": "what",
    "whose": "who's which",
    "what": "that which how",
    "me": "I",
    "them": "they it their",
    "they": "it them",
    "it": "they",
    "their": "they theirs them its",
    "his": "him he",
    "our": "us",
    "my": "me mine",
    "your": "you",
    "us": "we",
    "him": "he his",
    "themselves": "themself theirselves them",
    "myself": "me",
    "anything": "nothing something",
    "anyone": "nobody",
    "there is": "it_is is",
    "where": "that which",
    "there are": "there_have are",
    "how": "what",
    "everyone": "all",
}
_SOUND_ALIKE = (
    "its it's, your you're, their there they're, then than, to too, lose loose, affect effect, "
    "whether weather, were where, form from, of off, quite quiet, though thought through, "
    "accept except, advice advise, choose chose, know now, here hear, live life leave, "
    "think thing, thinks things, an and, one on, or of, is it, in is, if is, the they, the then, "
    "whole hole, right write, peace piece, principal principle, passed past, lead led, "
    "ensure insure, lets let's, by buy, no not, not now, be by, as is, as has, with which, "
    "want went, been being, feel fill, belief believe, prove proof, safe save, sense since, "
    "later latter, breath breathe, cause because, weak week, sight site, meet meat, role roll"
)
_SOUNDS: dict[str, str] = {}
for _group in _SOUND_ALIKE.split(", "):
    for _word in _group.split():
        _others = " ".join(other for other in _group.split() if other != _word)
        _SOUNDS[_word] = f"{_SOUNDS.get(_word, '')} {_others}"


def delete_article(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Drop an article or a possessive determiner."""
    for index, word in sentence:
        if word in ARTICLES and sentence.get_word(index + 1)[:1].isalnum():
            # Before a plural, the sentence is usually right without it.
            yield sentence.delete(index, 0.3 if sentence.get_word(index + 1).endswith("s") else 1)
        elif word in POSSESSIVES and index:
            yield sentence.delete(index, 0.1)


def insert_article(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Add an article where a noun phrase starts without one."""
    for index, word in sentence:
        before = sentence.get_word(index - 1)
        opens_phrase = (
            not index or before in PREPOSITIONS | BE or sentence.get_pos_tag(index - 1) == "VERB"
        )
        if not (opens_phrase or before in ("that", "and", ",")):
            continue
        if sentence.get_pos_tag(index) in ("NOUN", "ADJ"):
            indefinite = get_indefinite_article(word) or "the"
            probability = 0.7 if before in BE else 0.25
            yield sentence.insert(
                index, indefinite if sentence.rng.random() < probability else "the"
            )
        elif (sentence.is_name(index) and word != "i" and opens_phrase) or word in _TAKE_NO_ARTICLE:
            yield sentence.insert(index, "the", 0.3)


def replace_determiner(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Confuse "a", "an", "the" or a quantifier."""
    yield from sentence.replace_from_table({"an": "a"}, 2)
    yield from sentence.replace_from_table({"a": "an"}, 0.4)
    yield from sentence.replace_from_table({"a": "the the the one", "an": "the"}, 0.3)
    for index, word in sentence:
        # The article must fit the next word's sound, or the models learn to fix "a egg" with "the".
        if word == "the" and (article := get_indefinite_article(sentence.get_word(index + 1))):
            yield sentence.replace(index, article, 0.15)
    yield from sentence.replace_from_table(dict.fromkeys(POSSESSIVES, "the"), 0.1)
    yield from sentence.replace_from_table(_DETERMINERS, 0.6)


def change_noun_number(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Swap singular and plural, or pluralize an uncountable noun."""
    for index, word in sentence:
        if word in _UNCOUNTABLE and not word.endswith("s"):
            yield sentence.replace(index, word + "s", 0.5)
        elif sentence.get_pos_tag(index) == "NOUN":
            singular, plural = (
                get_inflections(word, "NOUN").get(tag, word) for tag in ("NN", "NNS")
            )
            # After "the" or "my", either number is usually right.
            is_ambiguous = (
                sentence.get_word(index - 1) in POSSESSIVES | {"the"}
                and sentence.get_word(index - 2) != "of"
            )
            if word != singular:
                yield sentence.replace(index, singular, 0.4 if is_ambiguous else 1.2)
            elif word != plural:
                yield sentence.replace(index, plural, 0.05 if is_ambiguous else 0.25)
        elif (
            sentence.get_pos_tag(index) == "ADJ"
            and sentence.get_word(index + 1).endswith("s")
            and word[-1] not in "sy"
        ):
            yield sentence.replace(index, word + "s", 0.1)


def replace_preposition(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Use a preposition that learners confuse with the correct one."""
    for index, word in sentence:
        if word == "to" and sentence.get_pos_tag(index + 1) == "VERB":
            yield sentence.replace(index, sentence.choose_word("for for for_to of"), 0.15)
        elif word in _PREPOSITIONS:
            yield sentence.replace(
                index, sentence.choose_word(_PREPOSITIONS[word]), 0.4 if word == "of" else 1
            )
    yield from sentence.replace_from_table(
        {key: erroneous for key, erroneous in _PREPOSITIONS.items() if " " in key}
    )


def delete_preposition(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Drop a preposition."""
    for index, word in sentence:
        if word in ("to", "of", "in", "on", "at", "for", "with", "about", "from", "as", "by", "up"):
            yield sentence.delete(
                index, 1 if sentence.get_pos_tag(index - 1) in ("VERB", "ADJ") else 0.4
            )


def insert_preposition(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Add a preposition before an object or an adverbial."""
    for index, word in sentence:
        if sentence.get_pos_tag(index - 1) == "VERB" and (
            word in DETERMINERS | OBJECTS or sentence.get_pos_tag(index) == "NOUN"
        ):
            yield sentence.insert(
                index, sentence.choose_word("to to to to about with of in for on at")
            )
        elif word in ("next", "last", "every", "there", "here", "abroad", "home", "yesterday"):
            if sentence.get_word(index - 1) not in FUNCTION_WORDS:
                yield sentence.insert(index, sentence.choose_word("in in to on at"))
        elif (
            sentence.get_word(index - 1) in ("near", "many", "both", "most", "despite")
            and word.isalpha()
        ):
            yield sentence.insert(index, "of", 0.5)


def corrupt_pronoun(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Replace, drop or repeat a pronoun."""
    yield from sentence.replace_from_table(_PRONOUNS, 0.4)
    for index, word in sentence:
        finite = (
            sentence.get_word(index + 1) in BE | HAVE | MODALS
            or sentence.get_pos_tag(index + 1) == "VERB"
        )
        if word in SUBJECTS | {"there", "which"} and finite:
            yield sentence.delete(index, 1.5 if word == "it" else 0.3)
        elif word in OBJECTS and sentence.get_pos_tag(index - 1) == "VERB":
            yield sentence.delete(index, 0.5)
        elif word in ("is", "was", "are") and sentence.get_pos_tag(index - 1) == "NOUN":
            yield sentence.insert(index, "they" if word == "are" else "it", 0.3)
        elif word in ".," and sentence.get_pos_tag(index - 1) == "VERB":
            yield sentence.replace(index - 1, sentence.get_word(index - 1) + " it", 0.1)


def change_derivation(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Use another word class of the same stem, or a wrong comparative."""
    for index, word in sentence:
        if sentence.get_pos_tag(index) and (
            derivations := sentence.resources.get_derivations(word)
        ):
            yield sentence.replace(
                index,
                sentence.rng.choice(derivations),
                0.3 if sentence.get_pos_tag(index) == "VERB" else 0.6,
            )
        if word.endswith("ly") and word[:-2] in sentence.resources.common:
            yield sentence.replace(index, word[:-2], 1.5)
        if word in ("more", "most") and sentence.get_pos_tag(index + 1) == "ADJ":
            suffix = "er" if word == "more" else "est"
            stem = re.sub("y$", "i", sentence.get_word(index + 1).removesuffix("e"))
            if not is_word(stem + suffix):
                yield sentence.replace(index, stem + suffix, 1, 2)
        if sentence.get_pos_tag(index) == "ADJ" and word == get_inflections(word, "ADJ").get("JJR"):
            yield sentence.replace(
                index, "more " + sentence.rng.choice((word, get_inflections(word, "ADJ")["JJ"]))
            )


def replace_homophone(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Use a word that sounds or looks the same."""
    for corruption in sentence.replace_from_table(_SOUNDS):
        is_frequent = corruption.edit.end - corruption.edit.start <= 2 or sentence.text.startswith(
            "the ", corruption.edit.start
        )
        yield corruption._replace(weight=0.1) if is_frequent else corruption


def repeat_word(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Repeat one or two words."""
    for index, word in sentence:
        if word.isalpha() and not sentence.is_name(index):
            yield sentence.replace(index, f"{word} {word}", 1 if word in FUNCTION_WORDS else 0.15)
            if sentence.get_word(index + 1).isalpha() and not sentence.is_name(index + 1):
                pair = f"{word} {sentence.get_word(index + 1)}"
                yield sentence.replace(
                    index, sentence.rng.choice((f"{pair} {pair}", f"{pair} {word}")), 0.1, 2
                )


def insert_leftover_word(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Add a function word, as rewording a sentence leaves it behind."""
    for index, word in sentence:
        if index and word in FUNCTION_WORDS:
            yield sentence.insert(
                index, sentence.choose_word("the the a to is be of in that it and for are")
            )
        if word in ARTICLES and index:
            yield sentence.insert(index, "a" if word == "the" else "the")


def delete_function_word(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Drop an auxiliary, conjunction or preposition."""
    for index, word in sentence:
        if word in ("be", "is", "are", "to", "and", "that", "it", "of", "than", "as", "have", "do"):
            yield sentence.delete(index, 0.3 if word == "that" else 1)


def swap_words(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Swap two adjacent words, most often an adverb and its verb."""
    for index, word in sentence:
        after = sentence.get_word(index + 1)
        if not (word.isalpha() and after.isalpha()):
            continue
        verb_follows = sentence.get_pos_tag(index + 1) == "VERB" or after in HAVE | BE
        if (word in ADVERBS and verb_follows) or (word in BE | MODALS and after in ADVERBS):
            weight = 1.0
        elif sentence.get_word(index - 1) in ("what", "how", "where", "why") and {word, after} & (
            BE | MODALS
        ):
            weight = 2.0
        elif sentence.get_pos_tag(index) == "ADJ" and (
            sentence.get_pos_tag(index + 1) == "NOUN" or after == "enough"
        ):
            weight = 0.3
        else:
            weight = 0.01
        yield sentence.replace(
            index, f"{sentence.words[index + 1].text} {'I' if word == 'i' else word}", weight, 2
        )
