"""Alignment, tags and instructions, mostly as seeded properties."""

from random import Random

import pytest

from gecfix.edits.alignment import align, convert_change_to_edit
from gecfix.edits.character_tags import (
    CharacterOperation,
    CharacterStep,
    apply_steps,
    build_complex_tags,
    generate_augmented_sources,
    get_first_steps,
)
from gecfix.edits.detokenize import detokenize, tokenize
from gecfix.edits.edit import Edit, apply_edits
from gecfix.edits.instructions import InstructionTag, build_gold_instruction
from gecfix.edits.m2 import M2Edit, format_m2, read_m2
from gecfix.edits.tags import Tag, get_replacement_tag, get_tag_steps
from gecfix.edits.words import split_word_texts, split_words

WORDS = "the a cat cats sat on mat can not cannot , . It's".split()


def mutate_tokens(rng, items, alphabet):
    items = list(items)
    for _ in range(rng.randrange(4)):
        index = rng.randrange(len(items))
        items[index : index + rng.randrange(3)] = rng.choices(alphabet, k=rng.randrange(4))
        items = items or [alphabet[0]]
    return items


def test_aligned_changes_rebuild_the_target():
    rng = Random(1)
    for _ in range(2000):
        target = rng.choices(WORDS, k=rng.randrange(1, 12))
        source = mutate_tokens(rng, target, WORDS)
        rebuilt = list(source)
        for start, end, first, last in reversed(align(source, target)):
            rebuilt[start:end] = target[first:last]
        assert rebuilt == target


@pytest.mark.parametrize(
    ("source", "target", "edits"),
    [
        ("Yes it is.", "Yes, it is.", [(3, 3, ",")]),
        ("I saw cat.", "I saw a cat.", [(6, 6, "a ")]),
        ("I saw the the cat.", "I saw the cat.", [(10, 14, "")]),
        ("A well known cat", "A well-known cat", [(6, 7, "-")]),
        ("We can not go", "We cannot go", [(3, 10, "cannot")]),
        ("I go often there", "I often go there", [(2, 10, "often go")]),
        ("He has a big houses", "He has big homes", [(7, 9, ""), (13, 19, "homes")]),
    ],
)
def test_changes_become_the_smallest_edits(source, target, edits):
    words, new = split_words(source), split_words(target)
    changes = align(split_word_texts(source), split_word_texts(target))
    actual = [convert_change_to_edit(source, words, target, new, change) for change in changes]
    assert actual == [Edit(*edit) for edit in edits]
    assert apply_edits(source, actual) == target


def test_each_edit_is_spaced_correctly_without_its_neighbours():
    rng, words = Random(3), ["cat", "sat", "on", "On", "mats", ",", ";"]
    for _ in range(2000):
        new = ["It", *rng.choices(words, k=rng.randrange(1, 8))]
        old = ["It", *mutate_tokens(rng, new[1:], words)]
        source, target = detokenize(old), detokenize(new)
        for change in align(old, new):
            edit = convert_change_to_edit(
                source, split_words(source), target, split_words(target), change
            )
            alone = [
                *old[: change.start],
                *new[change.target_start : change.target_end],
                *old[change.end :],
            ]
            assert apply_edits(source, [edit]) == detokenize(alone)


def test_gold_instruction_puts_add_on_the_word_before_the_gap():
    def instruction(source, target):
        changes = align(source.split(), target.split())
        return "".join(
            InstructionTag(sub).name[0]
            for sub in build_gold_instruction(len(source.split()), changes)
        )

    assert instruction("he go school", "he goes school") == "KKRK"
    assert instruction("I went school", "I went to school") == "KKAK"
    assert instruction("cat sat", "the cat sat") == "AKK"
    assert instruction("he is is here", "he is here") == "KKKDK"
    assert instruction("he go school", "he goes to school") == "KKRK"


@pytest.mark.parametrize(
    ("old", "new", "tag"),
    [
        ("city", "cities", Tag.S_FORM),
        ("boxes", "box", Tag.BARE_FORM),
        ("stop", "stopped", Tag.ED_FORM),
        ("makes", "making", Tag.ING_FORM),
        ("its", "it's", Tag.APOSTROPHE),
        ("Tom", "Tom's", Tag.POSSESSIVE),
        ("french", "French", Tag.CAPITAL),
        ("occured", "occurred", Tag.REPLACE),
        ("in", "on", Tag.REPLACE),
    ],
)
def test_replacement_tags(old, new, tag):
    assert get_replacement_tag(old, new) == tag


def test_an_insertion_at_the_start_is_at_position_zero():
    source, target = ["cat"], ["The", "cat"]
    assert list(get_tag_steps(source, target, align(source, target)[0])) == [(0, None, "the")]


def test_chinese_tags_reach_the_target_round_by_round():
    rng = Random(2)
    for _ in range(2000):
        target = rng.choices("我你他们的了在是好", k=rng.randrange(1, 10))
        words = mutate_tokens(rng, target, "我你他们的了在是好")
        for _ in range(12):
            steps = get_first_steps(build_complex_tags(words, target))
            words = [word for word, _ in apply_steps(words, steps)]
        assert words == target


def test_complex_tag_and_swap():
    assert build_complex_tags("他好", "你们好") == [
        [],
        [CharacterStep(CharacterOperation.S, "你"), CharacterStep(CharacterOperation.M, "们")],
        [],
    ]
    swap = [step.op for step in get_first_steps(build_complex_tags("我学习在家", "我在家学习"))]
    assert swap == [
        CharacterOperation.O,
        CharacterOperation.O,
        CharacterOperation.D_FIRST,
        CharacterOperation.D_FIRST,
        CharacterOperation.D_SECOND,
        CharacterOperation.D_SECOND,
    ]


@pytest.mark.parametrize(
    ("source", "kind", "sources"),
    [
        ("去了", "stepwise", {"去图了", "去图书了"}),
        ("去了", "single-gap", {"去书馆了", "去图馆了", "去图书了"}),
        ("去那了", "stepwise", {"去图了", "去图书了"}),
        ("去那了", "single-gap", {"去那书馆了", "去图馆了", "去图书了"}),
    ],
)
def test_augmentations(source, kind, sources):
    tags = build_complex_tags(source, "去图书馆了")
    assert set(map("".join, generate_augmented_sources(source, tags, [kind]))) == sources


def test_detokenize_and_back():
    tokens = "I do n't know , \" he said \" ( my parents ' well - known line ) .".split()
    assert detokenize(tokens) == "I don't know, \"he said\" (my parents' well-known line)."
    assert tokenize("don't, cannot") == ["do", "n't", ",", "can", "not"]


def test_m2_round_trip():
    edits = [M2Edit(1, 2, "agreement", "goes"), M2Edit(2, 2, "preposition", "to")]
    (sentence,) = read_m2(format_m2(["He", "go", "school"], edits).splitlines())
    assert sentence.references == [edits]
    assert sentence.apply_corrections(edits) == ["He", "goes", "to", "school"]
