"""Errors of punctuation, case, spacing and spelling."""

import re
from collections.abc import Iterator
from random import Random

from gecfix.edits.edit import Edit
from gecfix.languages.en.function_words import split_word_set
from gecfix.languages.en.noise.sentence import (
    BE,
    FUNCTION_WORDS,
    MODALS,
    SUBJECTS,
    EnglishSentence,
)
from gecfix.languages.noise.corrupter import Corruption

_OPENERS = split_word_set(
    "however therefore moreover furthermore nevertheless also finally first firstly second "
    "secondly unfortunately fortunately nowadays actually besides well yes then so in on for if "
    "when although after as at to by while because today now sometimes personally suddenly hi hello"
)
_RUN_TOGETHER = split_word_set(
    "a_lot in_fact of_course as_well at_least every_day each_other in_front "
    "no_one even_though thank_you high_school all_right every_time in_spite set_up log_in any_more"
)
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_RESPELLINGS = [
    pair.split(">")
    for pair in "ie>ei ei>ie ea>e ea>ee ee>ea ou>o ou>u ph>f c>s s>c c>k ck>k ch>c sh>ch th>t "
    "tion>sion sion>tion ence>ance ance>ence ent>ant ant>ent able>ible ible>able y>i i>y ies>ys "
    "ous>us ful>full ly>ley wh>w gh>g ght>gth qu>cu x>cs m>n ure>ur er>re ai>ia ua>au".split()
]
_TWO_CLAUSES = re.compile(
    r"(?!(?:If|When|While|Although|Though|Because|Since|As|After|Before|Once)\b)([^;:\"(]{20,})"
    r"(?:;|, (?:and|so|for)) ((?:I|we|you|he|she|it|they|this|there)\b.{12,}\.)"
)


def split_clauses(text: str) -> str:
    """Split `text` into two sentences if it has two clauses; such a pair shares its topic."""
    match = _TWO_CLAUSES.fullmatch(text)
    return f"{match[1]}. {match[2][0].upper()}{match[2][1:]}" if match else text


def delete_comma(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Drop a comma, most often one after an introductory phrase."""
    commas = [
        index
        for index, word in sentence
        if word == "," and sentence.text[sentence.words[index].end :][:1] == " "
    ]
    for index in commas:
        after = sentence.get_word(index + 1)
        if after in ("and", "or"):
            # The serial comma is taste; one between two clauses is closer to a rule.
            weight = 0.15 if sentence.get_word(index + 2) in SUBJECTS else 0.01
        elif index == commas[0] and (index <= 3 or sentence.get_word(0) in _OPENERS):
            weight = 1.5
        elif after in ("but", "so", "which", "however", "especially", "such", "for", "who"):
            weight = 1.0
        else:
            weight = 0.4
        yield sentence.delete(index, weight)


def insert_comma(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Add a comma, most often before "that" or between a subject and its verb."""
    for index, word in sentence:
        before = sentence.get_word(index - 1)
        if not (before.isalpha() and word.isalpha()):
            continue
        if (
            word == "that"
            or before in ("that", "although", "because", "but", "as")
            or (word in BE | MODALS and sentence.get_pos_tag(index - 1) == "NOUN")
        ):
            yield sentence.insert(index, ",", 0.6)
        else:
            yield sentence.insert(index, ",", 0.2 if word in ("if", "what", "to", "who") else 0.02)


def corrupt_sentence_boundary(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Make a run-on or comma splice, or change a final mark."""
    for index, word in sentence:
        mark, after = sentence.words[index], sentence.get_word(index + 1)
        if word == "." and after.isalpha() and len(sentence.get_word(index - 1)) > 3:
            following = sentence.words[index + 1]
            start = after if after in sentence.resources.common and after != "i" else following.text
            yield Corruption(
                Edit(
                    mark.start, following.end, sentence.rng.choice((", ", ", ", ", ", " ")) + start
                ),
                5,
            )
        elif word == ";":
            yield sentence.replace(index, ",", 0.6)
        elif word == "?" and not after:
            yield sentence.replace(index, ".", 0.08)
        elif word == "." and not after:
            yield sentence.delete(index, 0.02)
        elif word == "," and after in SUBJECTS | {"which", "because", "the"}:
            yield sentence.replace(index, sentence.choose_word(". ;"), 0.02)


def corrupt_apostrophe(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Drop an apostrophe or a possessive, or add one to a plural."""
    for index, word in sentence:
        if "'" in word:
            yield sentence.replace(
                index, word.replace("'", ""), 0.8 if word.endswith("'s") else 0.3
            )
            if word.endswith("'s") and word[:-2] not in FUNCTION_WORDS:
                yield sentence.replace(index, word[:-2], 0.8)
        elif (
            sentence.get_pos_tag(index) == "NOUN"
            and word.endswith("s")
            and word[:-1] in sentence.resources.common
        ):
            yield sentence.replace(index, word[:-1] + "'s", 0.1)


def change_case(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Lower-case a capitalized word, or capitalize an ordinary one."""
    for index, word in sentence:
        text, start, end = sentence.words[index]
        if text.istitle() or text.startswith("I'"):
            is_i = word == "i" or word.startswith("i'")
            known = word in sentence.resources.common
            yield Corruption(
                Edit(start, end, word), 1 if is_i else 0.5 if known and index else 0.25
            )
        elif text.islower() and word.isalpha():
            weight = (
                0.3
                if sentence.get_word(index - 1) == ","
                else 0.05
                if sentence.get_pos_tag(index) == "NOUN"
                else 0.01
            )
            yield Corruption(Edit(start, end, word.capitalize()), weight)


def corrupt_compound(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Split a compound, or join two words."""
    common = sentence.resources.common
    for index, word in sentence:
        after = sentence.get_word(index + 1)
        if word == "-" and sentence.get_word(index - 1).isalpha() and after.isalpha():
            yield Corruption(
                Edit(sentence.words[index - 1].end, sentence.words[index + 1].start, " "), 0.5
            )
        elif f"{word}_{after}" in _RUN_TOGETHER:
            yield sentence.replace(index, word + after, 1.5, 2)
        elif word.isalpha() and after.isalpha():
            yield sentence.replace(index, word + after, 0.01, 2)
        for cut in range(3, len(word) - 2):
            if word[:cut] in common and word[cut:] in common and word[cut:] != "ing":
                yield sentence.replace(index, f"{word[:cut]} {word[cut:]}", 0.8)


def delete_hyphens(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Write a hyphenated compound as separate words."""
    for match in re.finditer(r"\b[A-Za-z]+(?:-[a-z]+)+\b", sentence.text):
        yield Corruption(Edit(*match.span(), match[0].replace("-", " ")))


def misspell_word(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Use a listed misspelling or a generated typo."""
    for index, word in sentence:
        if len(word) < 3 or not (word.isalpha() and word.isascii()) or sentence.is_name(index):
            continue
        listed = sentence.resources.misspellings.get(word)
        erroneous = (
            sentence.rng.choice(listed)
            if listed and sentence.rng.random() < 0.55
            else _generate_typo(word, sentence.rng)
        )
        if erroneous != word:
            yield sentence.replace(index, erroneous, min(len(word), 9) ** 2 / 50)


def _generate_typo(word: str, rng: Random) -> str:
    index = rng.randrange(1, len(word))
    head, letter, tail = word[:index], word[index], word[index + 1 :]
    row = next(row for row in _KEY_ROWS if letter in row)
    neighbours = rng.choice(row[max(row.index(letter) - 1, 0) :][:3])
    respelt = [
        word.replace(correct, erroneous, 1)
        for correct, erroneous in _RESPELLINGS
        if correct in word
    ]
    options = [
        head + tail,
        head + tail,
        head + letter * 2 + tail,
        head + tail[:1] + letter + tail[1:],
        head + neighbours + rng.choice(("", letter)) + tail,
        head + rng.choice("aeiou") + ("" if letter in "aeiou" else letter) + tail,
        re.sub(r"(.)\1", r"\1", word, count=1),
        *rng.sample(respelt, min(2, len(respelt))),
    ]
    return rng.choice([option for option in options if option != word])
