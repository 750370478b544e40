import pytest

from gecfix.edits.m2 import M2Edit
from gecfix.evaluation import cged
from gecfix.evaluation.counts import Counts, compare_edits
from gecfix.evaluation.maxmatch import find_best_edits


def m2(sentence, *edits):
    lines = (
        f"A {span}|||{kind}|||{new}|||REQUIRED|||-NONE-|||{who}" for span, kind, new, who in edits
    )
    return "\n".join([f"S {sentence}", *lines]) + "\n\n"


def test_f_score():
    assert Counts(3, 1, 5).compute_f_score() == pytest.approx(
        100 * 1.25 * 3 / (1.25 * 3 + 0.25 * 5 + 1)
    )
    assert Counts(0, 2, 2).compute_f_score() == 0


@pytest.mark.parametrize(
    ("output", "gold", "counts"),
    [
        ("we fed a word to it", [(2, 3, "a word||words")], (1, 0, 0)),
        ("we fed words to it", [(2, 3, "a word||words")], (1, 0, 0)),
        ("we fed a word to it", [(2, 2, "a")], (1, 0, 0)),
        ("we feed word into it", [(1, 2, "feed")], (1, 1, 0)),
        ("we feed word into it", [], (0, 1, 0)),  # close edits count as one
        ("I fed word to them", [], (0, 2, 0)),
        ("we fed word to it", [(0, 1, "We")], (0, 0, 1)),
        ("we fed to it", [(2, 3, "")], (1, 0, 0)),
        ("we fed word to it now", [(5, 5, "now")], (1, 0, 0)),
    ],
)
def test_maxmatch(output, gold, counts):
    edits = [M2Edit(start, end, "X", new) for start, end, new in gold]
    assert (
        compare_edits(find_best_edits("we fed word to it".split(), output.split(), edits), edits)
        == counts
    )


def test_evaluate_takes_the_kinder_annotator_and_counts_by_type(gecfix, project):
    first = m2("He go to school", ("1 2", "SVA", "goes", 0), ("1 2", "Tense", "went", 1))
    (project / "gold.m2").write_text(first + m2("I like cat", ("2 3", "Num", "cats", 0)))
    (project / "out.txt").write_text("He went to school\nI like cat\n")
    rows = [
        line.split()
        for line in gecfix(
            "evaluate", "gold.m2", "--outputs", "out.txt", "--by-type"
        ).stdout.splitlines()
    ]
    assert [row[:4] for row in rows[1:3]] == [["Num", "0", "0", "1"], ["Tense", "1", "0", "0"]]
    assert rows[-1] == ["all", "(maxmatch)", "1", "0", "1", "100.00", "50.00", "83.33"]
    (project / "out.txt").write_text("One line")
    assert "has 1 lines" in gecfix("evaluate", "gold.m2", "--outputs", "out.txt").stderr


def test_evaluate_runs_a_model_on_chinese_m2_and_on_pairs(model, gecfix, project):
    (project / "zh.m2").write_text(
        m2("这 个 问 提 难", ("3 4", "S", "题", 0), ("4 4", "M", "很", 0))
    )
    assert gecfix("evaluate", "zh.m2").stdout.split()[-7:-3] == ["(character)", "1", "0", "1"]
    (project / "en.tsv").write_text("It is teh end.\tIt is the end.\nIt is a egg.\tIt is a egg.\n")
    assert gecfix("evaluate", "en.tsv").stdout.split()[-7:-3] == ["(aligned)", "1", "1", "0"]


def test_cged_levels():
    truth = cged.read_truth(
        ["1,\t4,\t4,\tS,\t题,\t号", "1, 5, 5, M, 很", "2, correct", "3, 1, 2, R", "4, correct"]
    )
    sources = {"1": "这个问提难", "2": "我很好", "3": "我们我们走", "4": "他来了"}
    levels, false_positives = cged.score_cged(
        truth, sources, ["这个问题难", "我好", "我们我们走", "他来了"]
    )
    assert levels == {
        "detection": (1, 1, 1),
        "identification": (1, 1, 2),
        "position": (1, 1, 2),
        "correction": (1, 0, 2),
    }
    assert false_positives == 50


def test_evaluate_modes(model, gecfix, project):
    rows = ["It is teh end.\tIt is the end.", "It depends of you.\tIt depends on you."]
    (project / "gold.tsv").write_text("\n".join(rows))
    (project / "clean.txt").write_text(
        "It is fine.\nWe saw a old one.\nSo is this.\n" + "Yes, it is.\n" * 99
    )
    assert "exact: 2 of 2 (100.00%)" in gecfix("evaluate", "gold.tsv", "--mode", "single").stdout
    sparse = gecfix("evaluate", "gold.tsv", "--mode", "sparse", "--clean", "clean.txt").stdout
    assert sparse.split()[-6:-3] == ["1", "1", "1"]  # the uncertain error is lost in clean text
    quiet = gecfix("evaluate", "clean.txt", "--mode", "quiet", "--first", "4").stdout
    assert quiet == "changed: 1 of 4 (25.00%)\n"
    assert gecfix("evaluate", "gold.tsv", "--mode", "sparse").exit_code == 2
