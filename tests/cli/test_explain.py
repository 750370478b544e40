import json
import re
from pathlib import Path

import pytest

from gecfix import Checker
from gecfix.messages.rule_pages import read_rule_page
from gecfix.rules import RULES

REFERENCE_PATH = Path(__file__).parents[2] / "docs" / "rules.md"


def test_explain_lists_every_rule(gecfix):
    assert [line.split()[0] for line in gecfix("explain").stdout.splitlines()] == list(RULES)


@pytest.mark.parametrize("rule", RULES)
def test_explain_shows_examples(gecfix, rule):
    output = gecfix("explain", rule).stdout
    assert re.search(r"^  - .+\n  \+ .+", output, re.MULTILINE)
    assert "```" not in output


@pytest.mark.parametrize("rule", ["spacing", "terminology"])
def test_pattern_rules_fix_their_examples(model, rule):
    checker = Checker(select=[rule], replacements={"Github": "GitHub"}, dialect="american")
    sources, expected = zip(*re.findall(r"- (.+)\n\+ (.+)", read_rule_page(rule).examples))
    assert tuple(map(checker.fix, sources)) == expected


def test_unknown_rule_gets_suggestion(gecfix):
    result = gecfix("explain", "speling")
    assert result.exit_code == 2
    assert "did you mean 'spelling'" in result.stderr


def test_reference_in_docs_is_current(gecfix):
    assert REFERENCE_PATH.read_text("utf-8") == gecfix("explain", "--markdown").stdout


def test_sarif_help_has_examples(model, gecfix):
    (run,) = json.loads(gecfix("check", "-", "--output-format=sarif", input="Fine.").stdout)["runs"]
    for rule in run["tool"]["driver"]["rules"]:
        assert read_rule_page(rule["id"]).examples in rule["help"]["markdown"]
