from random import Random

import pytest

from gecfix.evaluation.calibration import CalibrationSample, ScoredEdit, choose_thresholds


def test_calibration_reaches_its_precision_and_distrusts_the_worse_rule():
    rng = Random(0)
    edits = []
    for index in range(4000):
        rule, confidence = rng.choice(["spelling", "article"]), rng.random()
        is_correct = rng.random() < confidence ** (1 if rule == "spelling" else 3)
        edits.append(ScoredEdit(index, rule, confidence, frozenset([0] if is_correct else [])))
    sample = CalibrationSample(edits, {index: [1] for index in range(4000)})
    thresholds = choose_thresholds([sample.select_half(0)], [], 80, 100)
    assert thresholds["article"] > thresholds["spelling"] + 0.1
    assert sample.select_half(1).count_edits(thresholds).precision == pytest.approx(80, abs=4)
    assert sample.measure_changed(choose_thresholds([sample], [sample], None, 5)) <= 5
    assert choose_thresholds([sample], [], 1, 100) == choose_thresholds([sample], [], None, 100)


def test_calibration_counts_a_sentence_against_one_of_its_references():
    edits = [
        ScoredEdit(0, "spelling", 0.9, frozenset([1])),
        ScoredEdit(0, "spelling", 0.9, frozenset([1])),
        ScoredEdit(0, "spelling", 0.5, frozenset([0])),
    ]
    sample = CalibrationSample(edits, {0: [1, 5], 1: [4, 2]})
    assert sample.count_edits({"spelling": 0.4}) == (2, 1, 3 + 2)
    assert sample.count_edits({"spelling": 1}) == (0, 0, 1 + 2)
