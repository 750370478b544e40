import math
from random import Random

import pytest

from gecfix import GecfixError
from gecfix.edits.candidate import Candidate
from gecfix.edits.edit import Edit
from gecfix.languages import LANGUAGES
from gecfix.pipeline.scoring import score_features
from gecfix.training.scorer_fitting import (
    FitOptions,
    LabelledCandidate,
    fit_scorer,
    label_candidate,
)


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([Edit(3, 5, "goes")], (True, True)),
        ([Edit(3, 5, "went")], (True, True)),  # in the second reference
        ([Edit(3, 5, "going")], (True, False)),
        ([Edit(13, 16, "new")], (False, False)),
        ([Edit(28, 34, "")], (True, False)),  # half of a move
        ([Edit(25, 34, "often car")], (True, True)),
    ],
)
def test_candidates_are_labelled_against_every_reference(edits, expected):
    source = "He go to the old town by car often."
    references = [
        source.replace("go", verb).replace("car often", "often car") for verb in ("goes", "went")
    ]
    assert label_candidate(source, references, Candidate(edits), LANGUAGES["en"]) == expected


def test_the_fitted_scorer_recovers_both_probabilities():
    rng = Random(0)

    def compute_probability(value):
        return 1 / (1 + math.exp(-3 * (value - 1)))

    examples = []
    for _ in range(3000):
        features = {"error": 2 * rng.random(), "step": 2 * rng.random()}
        has_error, is_correct = (rng.random() < compute_probability(v) for v in features.values())
        examples.append(LabelledCandidate(features, has_error, has_error and is_correct))
    scorer = fit_scorer(examples, FitOptions(step_count=300))
    for error, step in ((0.3, 1.6), (1.7, 0.5), (1, 1)):
        score = score_features(scorer, {"error": error, "step": step, "unknown": 5})
        assert score == pytest.approx([*map(compute_probability, (error, step))], abs=0.08)
    with pytest.raises(GecfixError, match="gave 3 candidates"):
        fit_scorer(examples[:3])
