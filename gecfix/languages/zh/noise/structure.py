"""Errors of word order and punctuation."""

import re
from collections.abc import Iterator

from gecfix.edits.edit import Edit
from gecfix.languages.noise.corrupter import Corruption
from gecfix.languages.zh.noise.sentence import ChineseSentence
from gecfix.languages.zh.noise.wording import CONNECTIVES


def swap_words(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Swap adjacent words or characters, or put a prepositional phrase after its verb."""
    for first, second in sentence.iterate_adjacent_words():
        adverbial = "d" in (first.pos_tag[0], second.pos_tag[0]) or "t" in (
            first.pos_tag[0],
            second.pos_tag[0],
        )
        yield Corruption(
            Edit(first.start, second.end, second.text + first.text), 1 if adverbial else 0.15
        )
        if len(first.text) == 2:
            yield first.replace(first.text[::-1], 0.15)
    for index, word in enumerate(sentence.tokens):
        # A prepositional phrase after its verb, as in English.
        phrase = sentence.tokens[index : index + 5] if word.pos_tag == "p" else []
        verb = next((other for other in phrase[2:] if other.pos_tag == "v"), None)
        if verb and all(other in sentence.words for other in phrase[: phrase.index(verb)]):
            yield Corruption(
                Edit(word.start, verb.end, verb.text + sentence.text[word.start : verb.start]), 2
            )


def move_adverbial(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Move an adverb, conjunction, modal or time word by a few words."""
    for index, word in enumerate(sentence.tokens):
        if word.pos_tag[0] not in "dct" and word.text not in CONNECTIVES:
            continue
        distance = sentence.rng.choice((-2, -1, -1, 1, 1, 2, 3))
        passed = sentence.tokens[max(index + min(distance, 0), 0) : index + max(distance, 0) + 1]
        if len(passed) > 1 and all(other in sentence.words for other in passed):
            rest = "".join(other.text for other in passed if other != word)
            moved = word.text + rest if distance < 0 else rest + word.text
            yield Corruption(Edit(passed[0].start, passed[-1].end, moved))


def delete_comma(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Drop a comma."""
    return (word.replace("") for word in sentence.tokens if word.text == "，")


def corrupt_punctuation(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Replace, drop or add a punctuation mark."""
    for word in sentence.tokens:
        if word.text == "，":
            yield word.replace(sentence.rng.choice(("", "", "", "、")))
        elif word.text == "、":
            yield word.replace("，")
        elif word.text == "？":
            yield word.replace("。")
    for first, _ in sentence.iterate_adjacent_words():
        yield Corruption(Edit(first.end, first.end, "，"), 0.03)


def replace_list_comma(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Replace every 、 of one list with a comma."""
    for match in re.finditer("、(?:[^，。；]{1,6}、)*", sentence.text):
        yield Corruption(Edit(*match.span(), match[0].replace("、", "，")))
