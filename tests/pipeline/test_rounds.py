from random import Random

from gecfix import Checker
from gecfix.edits.edit import Edit, apply_edits
from gecfix.pipeline.rounds import CorrectedSentence, Correction


def generate_corrections(rng, text):
    edits = []
    for _ in range(rng.randrange(5)):
        start = rng.randint(0, len(text))
        end = min(start + rng.randrange(4), len(text))
        edit = Edit(start, end, "".join(rng.choices("abc", k=rng.randrange(3))))
        if text[start:end] != edit.replacement and not any(map(edit.overlaps, edits)):
            edits.append(edit)
    split = rng.randint(0, len(edits))
    return [Correction(tuple(sorted(part)), 0.9) for part in (edits[:split], edits[split:]) if part]


def test_rounds_compose_into_edits_of_the_source():
    rng = Random(0)
    for _ in range(3000):
        expected = "".join(rng.choices("abc", k=rng.randrange(1, 12)))
        sentence = CorrectedSentence(expected)
        for _ in range(4):
            corrections = generate_corrections(rng, expected)
            expected = apply_edits(expected, (e for c in corrections for e in c.edits))
            sentence.add_corrections(corrections)
            assert sentence.text == expected


def test_an_edit_of_a_corrected_word_becomes_one_finding(model):
    model.corruptions = [(r"\bfiel\b", "file", 1.0), (r"(?<=two )file\b", "files", 0.9)]
    (finding,) = Checker().check("We have two fiel here.")
    assert (finding.original, finding.replacement) == ("fiel", "files")
    assert finding.confidence < 1


def test_a_second_fix_finds_nothing(model):
    model.corruptions += [(r"\bfiels\b", "files", 1.0)]
    fixed = Checker().fix("These fiels is new.")
    assert fixed == "These files are new."
    assert Checker().check(fixed) == []


def test_edits_that_undo_each_other_give_no_finding(model):
    model.corruptions = [(r"\bin\b", "on", 1.0), (r"\bon\b", "in", 1.0)]
    assert Checker().check("It is in the list.") == []
