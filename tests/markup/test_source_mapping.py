"""Edits are mapped to the source across markup, or are held or dropped."""

import tomllib
from pathlib import Path

import pytest

from gecfix import Checker

CASES = tomllib.loads(Path(__file__).with_name("source_mapping_cases.toml").read_text("utf-8"))


@pytest.mark.parametrize(("syntax", "source", "expected"), CASES["cases"])
def test_edits_are_mapped_across_markup(model, syntax, source, expected):
    assert Checker().fix(source, syntax) == expected


@pytest.mark.parametrize(
    ("syntax", "text", "reason"),
    [
        ("markdown", "# How we recieve it\n", "anchor"),
        ("markdown", "| It is a apple | x |\n|---------------|---|\n", "alignment"),
        ("rst", "On a apple\n==========\n", "anchor"),
        ("rst", "+---------------+\n| It is a apple |\n+---------------+\n", "alignment"),
    ],
)
def test_edits_to_anchors_and_alignment_are_reported_but_not_made(model, syntax, text, reason):
    (finding,) = Checker().check(text, syntax)
    assert reason in finding.held
    assert Checker().fix(text, syntax) == text


def test_a_heading_with_its_own_anchor_is_fixed(model):
    assert Checker().fix("# On teh way {#way}\n", "markdown") == "# On the way {#way}\n"


def test_an_edit_that_would_change_the_markup_is_dropped(model):
    model.corruptions.append((r"(?<=\bA)(?= is)", ".", 1.0))  # "A. is" would open a list
    assert Checker().fix("A is teh first letter.\n", "rst") == "A is the first letter.\n"
    assert Checker().fix("A is teh first letter.\n", "html") == "A. is the first letter.\n"


def test_a_word_alone_on_its_line_is_not_deleted(model):
    model.corruptions = [(r"\bthe\b", "", 1.0)]
    assert Checker().fix("> the\nend is here\n", "markdown") == "> the\nend is here\n"
