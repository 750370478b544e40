from random import Random

import pytest

from gecfix.edits.edit import apply_edits
from gecfix.languages import LANGUAGES
from gecfix.languages.noise.patterns import PatternTable

ENGLISH = [
    "They rely on luck.",
    "We rely on the bus, however.",
    "Tom sat in a car on Monday.",
    "However, Tom brought a map.",
    "Brought to light, it faded.",
    "We met Brought in town.",
]


def list_outputs(language, pair, clean_sentences, sentence):
    table, rng = PatternTable(LANGUAGES[language], [pair], clean_sentences), Random(0)
    corruptions = (c for _ in range(30) for c in table.draw_corruption(sentence, rng))
    return {apply_edits(sentence, [corruption.edit]) for corruption in corruptions}


@pytest.mark.parametrize(
    ("pair", "sentence", "expected"),
    [
        # A non-word needs no context. A real word needs one in which it is rare.
        (("I bringed it.", "I brought it."), ENGLISH[3], {"However, Tom bringed a map."}),
        (("I bringed it.", "I brought it."), ENGLISH[4], {"Bringed to light, it faded."}),
        (("I bringed it.", "I brought it."), ENGLISH[5], set()),
        (("I rely in you.", "I rely on you."), ENGLISH[1], {"We rely in the bus, however."}),
        (("I rely in you.", "I rely on you."), ENGLISH[2], set()),
        (("However Tom left.", "However, Tom left."), ENGLISH[3], {"However Tom brought a map."}),
        (("He sat in in bed.", "He sat in bed."), "Tom sat in bed.", {"Tom sat in in bed."}),
    ],
)
def test_english_patterns_apply_only_in_their_context(pair, sentence, expected):
    assert list_outputs("en", pair, [*ENGLISH, pair[1]], sentence) == expected


def test_chinese_patterns_use_characters_as_context():
    clean = ["这个问题很难。", "他提出了办法。", "题目很长。", "他没有问题。"]
    pair = "这个问提很难。", clean[0]
    assert list_outputs("zh", pair, clean, clean[3]) == {"他没有问提。"}
    assert list_outputs("zh", pair, clean, clean[2]) == set()
