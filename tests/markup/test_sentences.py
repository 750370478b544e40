import pytest

from gecfix import Checker

FULL_LINE = "The first line of this paragraph is as long as a wrapped line from"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dear Anna\nThank you for the letter.", ["Dear Anna", "Thank you for the letter."]),
        ("We went to\nParis in May.", ["We went to Paris in May."]),
        (f"{FULL_LINE} old\nParis would be.", [f"{FULL_LINE} old Paris would be."]),
    ],
)
def test_only_a_short_complete_line_ends_a_sentence(model, text, expected):
    Checker().check(text)
    assert model.seen == expected
