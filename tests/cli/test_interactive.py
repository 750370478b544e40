from pathlib import Path

import pytest
from project_helpers import list_findings


def test_accept_reject_add_and_quit(model, gecfix):
    text = "I ate a egg. It is teh end. We recieve it. We recieve more. It is a apple. It is a old one."
    Path("a.txt").write_text(text)
    assert gecfix("fix", "-i", input="a\nwhat\nr\nd\nq\n").exit_code == 0
    assert Path("a.txt").read_text() == text.replace("a egg", "an egg")
    assert Path(".gecfix-words").read_text() == "recieve\n"
    assert list_findings(gecfix, keys=["original"]) == ["teh", "a", "a"]


@pytest.mark.parametrize(
    ("name", "original", "expected", "is_realigned"),
    [
        ("a.rst", "On a apple\n==========\n\nText.\n", "On an apple\n===========\n\nText.\n", True),
        (
            "a.md",
            "| It is a apple   | x |\n|-----------------|---|\n",
            "| It is an apple  | x |\n|-----------------|---|\n",
            True,
        ),
        ("a.md", "# On teh way\n", "# On the way\n", False),
    ],
)
def test_held_finding_can_be_accepted(model, gecfix, name, original, expected, is_realigned):
    Path(name).write_text(original)
    assert "1 more need --interactive" in gecfix("fix").stderr
    assert ("also resizes" in gecfix("fix", "-i", input="a\n").stderr) == is_realigned
    assert Path(name).read_text() == expected
