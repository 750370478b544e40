from pathlib import Path
from random import Random

import pytest

from gecfix.languages.en import noise as english
from gecfix.languages.noise.corrupter import Noise
from gecfix.languages.noise.ngram_counts import NgramCounts
from gecfix.languages.zh import noise as chinese

PACKAGES = {"en": english, "zh": chinese}
TEXT = {
    english: [
        "However, she has finished the difficult homework, and I always want to tell them about it.",
        "Yesterday we went to a well-known school, but there was nobody in the classroom. It's different now.",
        "The differences are small because he differently makes lots of mistakes in a lot of places.",
        "We would go to the wall if they can come.",
    ],
    chinese: [
        "我们在图书馆认真地读了一本书，他跑得很快。",
        "因为这个问题非常重要，所以大家都已经知道了。",
        "事十是市式她塔力里立理李泥你。",
        "我买了苹果、香蕉和梨。",
    ],
}


@pytest.fixture(scope="module")
def corrupters(tmp_path_factory):
    directory = tmp_path_factory.mktemp("confusions")
    (directory / "zh_same_stroke.txt").write_text("已\t己\n里\t理\n")
    return {
        language: language.create_corrupter(
            NgramCounts([*lines, "己 class room different difficult well"] * 10), directory
        )
        for language, lines in TEXT.items()
    }


# For each noise kind: a clean sentence, and one error that the kind must be able to make in it.
CASES = [
    line.split("\t")
    for line in Path(__file__).with_name("kinds.tsv").read_text("utf-8").splitlines()
]


def test_every_kind_has_a_case():
    expected = {(code, kind) for code, package in PACKAGES.items() for kind in package.KINDS}
    assert {(code, kind) for code, kind, _, _ in CASES} == expected


@pytest.mark.parametrize(("code", "kind", "sentence", "expected"), CASES)
def test_each_kind_makes_its_error(corrupters, code, kind, sentence, expected):
    rng, noise = Random(0), Noise({kind: 1}, (1e-6,))
    outputs = (corrupters[PACKAGES[code]](sentence, noise, rng) for _ in range(3000))
    assert expected in outputs


def test_fluency_prefers_errors_that_read_well_between_their_neighbours():
    clean = ["We sat in town.", "We sat at home.", "They met at town hall.", "Go on, then."]
    corrupter, rng = english.create_corrupter(NgramCounts(clean * 50), None), Random(0)

    def share_of_at(fluency):
        noise = Noise({"wrong_preposition": 1}, (1e-6,), fluency=fluency)
        return sum(" at " in corrupter(clean[0], noise, rng) for _ in range(200)) / 200

    assert share_of_at(1) > 1.5 * share_of_at(0)


@pytest.mark.parametrize(
    ("text", "parted"),
    [
        ("The shop had closed early, so we went home again.", True),
        ("If the shop closes early, and we are still out, call me.", False),
        ("She bought apples and pears, and then some bread.", False),
    ],
)
def test_only_two_whole_clauses_become_two_sentences(corrupters, text, parted):
    result = corrupters[english].split_clauses(text)
    assert result == ("The shop had closed early. We went home again." if parted else text)


def test_clean_text_with_the_wrong_particle_is_recognised(corrupters):
    assert corrupters[chinese].has_error("他慢慢的走回家。")
    for text in ("他慢慢地走回家。", "我喜欢红红的苹果。", "这是妈妈的要求。"):
        assert not corrupters[chinese].has_error(text)


def test_corrupt_is_seeded_follows_its_mix_and_keeps_code(gecfix, project):
    recipe = 'language="en"\noutput="x"\nstages=[{steps=1}]\nnoise.a={rates=[0, 0.01], mix={missing_article=1}}'
    (project / "r.toml").write_text(recipe)
    (project / "clean.txt").write_text("Open the file `the end` now.\n" * 40)
    first, again, other = (
        gecfix("corrupt", "clean.txt", "--config", "r.toml", "--seed", seed).stdout
        for seed in (1, 1, 2)
    )
    assert first == again != other
    assert {tuple(line.split("\t")) for line in first.splitlines()} == {
        (source, "Open the file `the end` now.")
        for source in ("Open the file `the end` now.", "Open file `the end` now.")
    }
