import logging

from gecfix import Checker
from gecfix.checker import CheckJob
from gecfix.edits.candidate import Candidate
from gecfix.edits.edit import Edit, apply_edits
from gecfix.pipeline.levels import ScoredCandidate, select_candidates
from gecfix.pipeline.scoring import CandidateScore

CLEAN, FAULTY = "It is fine. " * 50, "It is teh end. " * 50


def apply_selected(text, *candidates):
    scored = [
        ScoredCandidate(
            Candidate(edits, {}, is_joint), ["agreement"] * len(edits), CandidateScore(p, 1)
        )
        for edits, p, is_joint in candidates
    ]
    selected = select_candidates(text, scored, {}, "standard", 1)
    return apply_edits(text, (edit for c in selected for edit in c.candidate.edits))


def test_two_corrections_of_one_agreement_error_never_both_pass():
    text = "The box on the old table are red."
    plural, singular = Edit(4, 7, "boxes"), Edit(25, 28, "is")
    actual = apply_selected(text, ([plural], 0.85, False), ([singular], 0.9, True))
    assert actual == "The box on the old table is red."


def test_a_whole_correction_is_preferred_to_a_part():
    these, boxes = Edit(0, 4, "These"), Edit(9, 12, "boxes")
    actual = apply_selected(
        "This red box fell.", ([these], 0.92, True), ([these, boxes], 0.9, True)
    )
    assert actual == "These red boxes fell."


def test_a_doubtful_edit_does_not_pass_with_a_certain_neighbour():
    certain, doubtful = Edit(4, 9, ""), Edit(15, 19, "")
    candidates = ([certain], 0.99, True), ([certain, doubtful], 0.88, True)
    assert apply_selected("The more bigger box fell.", *candidates) == "The bigger box fell."


def test_a_part_is_not_applied_again_beside_the_whole_correction():
    whole, stop = Edit(5, 11, "right."), Edit(11, 11, ".")
    assert (
        apply_selected("I am wright", ([whole], 0.95, True), ([stop], 0.9, True)) == "I am right."
    )


def count_prepositions(text, level):
    return len(Checker(level=level, select=["preposition"]).check("It depends of you. " + text))


def test_the_documents_error_rate_moves_confidence_both_ways(model):
    model.corruptions.append(("(?<=depends )of", "on", 0.65))
    assert [count_prepositions(text, "thorough") for text in ("", CLEAN)] == [1, 0]
    assert [count_prepositions(text, "standard") for text in ("", FAULTY)] == [0, 1]


def test_safe_ignores_the_documents_error_rate_and_standard_includes_it(model):
    model.corruptions.append(("(?<=depends )of", "on", 0.93))
    assert [count_prepositions(text, "safe") for text in (CLEAN, FAULTY)] == [0, 0]
    model.corruptions.append(("(?<=depends )of", "on", 0.96))
    checker = Checker(no_cache=True, select=["preposition"])
    assert len(checker.check("It depends of you. " + CLEAN * 20)) == 1


def test_borderline_findings_and_skipped_sentences_are_reported(model):
    model.corruptions.append(("(?<=depends )of", "on", 0.65))
    checker = Checker()
    text = "It depends of you. Wir haben das Haus nicht gesehen. 這個問題很難，我們還沒有學過。"
    report = checker.report(CheckJob("a.txt", text, "text", checker.settings))
    assert report.findings == []
    assert [finding.original for finding in report.borderline_findings] == ["of"]
    assert report.skipped_sentence_count == 2


def test_rejections_are_logged_with_their_cause(model, caplog):
    with caplog.at_level(logging.DEBUG, "gecfix"):
        Checker(words=["teh"]).check("It depends of teh end.")
    assert 'the filter user-words rejected "teh" to "the"' in caplog.text
    assert "the level, at confidence 0.4" in caplog.text
