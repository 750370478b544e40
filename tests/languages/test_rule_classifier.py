import tomllib
from pathlib import Path

import pytest
from marked_text import parse_marked_sentence

from gecfix.languages import detect_script
from gecfix.languages.rule_classifier import classify_edit

CASES = tomllib.loads(Path(__file__).with_name("rule_cases.toml").read_text("utf-8"))


@pytest.mark.parametrize(("rule", "marked"), [(rule, m) for rule in CASES for m in CASES[rule]])
def test_edit_gets_expected_rule(rule, marked):
    sentence, edit = parse_marked_sentence(marked)
    assert classify_edit(sentence, edit, detect_script(sentence)) == rule
