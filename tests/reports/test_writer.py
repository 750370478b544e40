from pathlib import Path
from types import SimpleNamespace
from typing import get_args

import pytest

from gecfix.reports import WRITERS
from gecfix.reports.writer import format_suggestion
from gecfix.settings import OutputFormat


def test_every_output_format_has_a_writer():
    assert set(WRITERS) == set(get_args(OutputFormat))


@pytest.mark.parametrize(
    ("original", "replacement", "expected"),
    [
        ("the ", "", 'remove "the "'),
        (" ", "", 'remove " "'),
        ("", " ", 'insert " "'),
        ("a  b", "a b", 'replace "a  b" with "a b"'),
        ("can\r\nnot", "cannot", r'replace "can\r\nnot" with "cannot"'),
        ("a\xa0b\tc", "a b c", r'replace "a\xa0b\tc" with "a b c"'),
        ("te\u200bh\xad", "the", r'replace "te\u200bh\xad" with "the"'),
        ("问\u3000题\ufe0f", "问题", r'replace "问\u3000题\ufe0f" with "问题"'),
    ],
)
def test_suggestion_shows_every_changed_character(original, replacement, expected):
    finding = SimpleNamespace(
        original=original, replacement=replacement, has_correction=True, message_language="en"
    )
    assert format_suggestion(finding) == expected


@pytest.mark.parametrize("output_format", WRITERS)
def test_control_characters_are_escaped(model, gecfix, output_format):
    Path("a\x1b[2J\n::b.md").write_text("It is teh \x1b[31m end \u202e of it.")
    output = gecfix("check", "--output-format", output_format).output
    assert "spelling" in output
    assert not any(control in output for control in ("\x1b", "\u202e", "\n::b"))


def test_color_follows_environment(render, monkeypatch):
    assert "\x1b" not in render("full")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[31mspelling\x1b[0m" in render("full")
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in render("full")
