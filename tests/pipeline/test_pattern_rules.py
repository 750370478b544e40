import tomllib
from pathlib import Path

import pytest

from gecfix import Checker, GecfixError
from gecfix.languages.en.dialects import load_dialect_spellings

CASES = tomllib.loads(Path(__file__).with_name("pattern_rule_cases.toml").read_text("utf-8"))[
    "cases"
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["source"])
def test_fix_gives_expected_text_and_is_idempotent(model, case):
    options = dict(case)
    source = options.pop("source")
    expected = options.pop("expected", source)
    checker = Checker(**options)
    assert checker.fix(source) == expected
    assert checker.fix(expected) == expected


def test_cached_findings_depend_on_replacements_and_dialect(model):
    text = "Github has colour."
    assert Checker().check(text) == []
    for options in ({"replacements": {"Github": "GitHub"}}, {"dialect": "american"}):
        assert [finding.rule for finding in Checker(**options).check(text)] == ["terminology"]


def test_pattern_finding_replaces_overlapping_model_finding(model):
    model.corruptions.append((",", "、", 1.0))
    (finding,) = Checker().check("今天下雨,我们没有出门。")
    assert (finding.rule, finding.replacement) == ("spacing", "，")


@pytest.mark.parametrize("replacements", [{"": "a"}, {"a": ""}, {"a": "b\nc"}, {"a ": "b"}])
def test_invalid_replacement_is_rejected(model, replacements):
    with pytest.raises(GecfixError, match="replacements"):
        Checker(replacements=replacements)


@pytest.mark.parametrize("dialect", ["american", "british"])
def test_dialect_spelling_is_never_replaced_again(dialect):
    spellings = load_dialect_spellings(dialect)
    assert spellings and spellings.keys().isdisjoint(spellings.values())
