import json

import pytest

from gecfix import Checker
from gecfix.pipeline.corrector import Corrector
from gecfix.pipeline.scoring import CandidateScore

TEXT = "They waiting for teh bus.\n"


@pytest.fixture
def set_candidates(model, monkeypatch):
    """Propose each auxiliary before "waiting", for a certain error, with its probability."""

    def set_probabilities(**probabilities):
        model.corruptions += [
            ("(?<=They )(?=waiting)", f"{word} ", p) for word, p in probabilities.items()
        ]

    monkeypatch.setattr(
        Corrector, "score_features", lambda _, features: CandidateScore(0.999, features["scripted"])
    )
    return set_probabilities


def test_finding_lists_nearly_as_acceptable_corrections(set_candidates):
    set_candidates(are=0.9, were=0.7, be=0.1)
    first, second = Checker().check(TEXT)
    assert [other.replacement.strip() for other in first.alternatives] == ["were"]
    assert second.alternatives == ()
    assert Checker().check(TEXT) == [first, second]  # from the cache
    assert Checker().fix(TEXT) == "They are waiting for the bus.\n"


def test_alternative_that_changes_markup_is_dropped(model):
    model.corruptions.append(("teh", "-", 0.9))
    assert Checker().check("teh bus is here.", "lines")[0].alternatives
    assert not Checker().check("teh bus is here.", "markdown")[0].alternatives


def test_certain_error_without_correction_is_unfixable(set_candidates):
    set_candidates(are=0.3, be=0.1)
    finding, _ = Checker().check(TEXT)
    assert (finding.original, finding.replacement) == ("waiting", "waiting")
    assert not finding.fixable and not finding.has_correction
    assert [other.replacement.strip() for other in finding.alternatives] == ["are"]
    assert Checker().fix(TEXT) == "They waiting for the bus.\n"


@pytest.mark.parametrize("options", [{"level": "safe"}, {"ignore": ["missing-word"]}])
def test_unfixable_finding_follows_level_and_rule_selection(set_candidates, options):
    set_candidates(are=0.3)
    assert [finding.original for finding in Checker(**options).check(TEXT)] == ["teh"]


def test_span_with_filtered_candidate_is_not_unfixable(set_candidates):
    set_candidates(are=0.3, **{"2": 0.9})
    assert [finding.original for finding in Checker().check(TEXT)] == ["teh"]


def test_json_and_sarif_list_alternatives(set_candidates, gecfix):
    set_candidates(are=0.9, were=0.7)
    records, log = (
        json.loads(gecfix("check", "-", "--output-format", name, input=TEXT).stdout)
        for name in ("json", "sarif")
    )
    assert [other["replacement"].strip() for other in records[0]["alternatives"]] == ["were"]
    assert len(log["runs"][0]["results"][0]["fixes"]) == 2


@pytest.mark.parametrize("probabilities", [{"are": 0.9, "were": 0.7}, {"were": 0.3}])
def test_interactive_applies_selected_alternative(set_candidates, gecfix, project, probabilities):
    set_candidates(**probabilities)
    (project / "a.txt").write_text(TEXT)
    gecfix("fix", "-i", "a.txt", input="2\n1\nr\n")
    assert (project / "a.txt").read_text() == "They were waiting for teh bus.\n"


def test_fix_summary_and_m2_separate_unfixable_findings(set_candidates, gecfix):
    set_candidates(are=0.1)
    assert "1 error with no certain correction" in gecfix("fix", "-", input=TEXT).stderr
    assert gecfix("check", "-", "--output-format", "m2", input=TEXT).stdout.count("\nA ") == 1
