"""Filters, with a model that is certain of one scripted edit.

A case is a text with that edit in it, as ⟦source→replacement⟧.
"""

import logging
import re
from pathlib import Path

import pytest

from gecfix import Checker
from gecfix.languages import LANGUAGES
from gecfix.languages.filters import SHARED_FILTERS

EDIT = re.compile("⟦(.*?)→(.*?)⟧")


FILTER_CASES = [
    line.split("\t")
    for line in Path(__file__).with_name("filter_cases.tsv").read_text("utf-8").splitlines()
]


def check_case(model, case, syntax="text"):
    match = EDIT.search(case)
    before = re.search(r"(?:\w+ ?)?$", case[: match.start()])[0]
    after = re.match(r" ?\w*", case[match.end() :])[0]
    model.corruptions = [(f"(?<={before}){re.escape(match[1])}(?={after})", match[2], 1.0)]
    return Checker(words=["zonk", "阀值"]).check(EDIT.sub(r"\1", case), syntax)


def test_every_filter_has_a_case_that_fires_and_one_that_does_not():
    assert {tuple(case[:3]) for case in FILTER_CASES} == {
        (code, name, outcome)
        for code, language in LANGUAGES.items()
        for name in (*SHARED_FILTERS, *language.get_filters())
        for outcome in ("fires", "silent")
    }


@pytest.mark.parametrize(("language", "name", "outcome", "syntax", "case"), FILTER_CASES)
def test_filter(model, caplog, language, name, outcome, syntax, case):
    with caplog.at_level(logging.DEBUG, "gecfix"):
        findings = check_case(model, case, syntax)
    if outcome == "fires":
        assert findings == []
        assert f"the filter {name} rejected" in caplog.text
    else:
        assert len(findings) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Les enfants jouent dans le jardin avec nous.",
        "Wir haben das Haus nicht gesehen.",
        "這個問題很難，我們還沒有學過。",
        "今日は天気がいいですね。",
    ],
)
def test_other_languages_never_reach_a_model(model, text):
    assert Checker().check(f"{text}\n\nIt is fine.") == []
    assert model.seen == ["It is fine."]


def test_language_option(model):
    text = "This is teh end.\n\n这个问提很难。"
    assert Checker(language="zh").fix(text) == text.replace("提", "题")
    assert Checker(language="en").fix(text) == text.replace("teh", "the")


def test_a_word_from_the_documents_code_is_jargon(model):
    case = "Make two ⟦frobbers→robbers⟧ for it."
    assert check_case(model, case, "markdown")
    assert not check_case(model, case + "\n\n    makeFrobber()\n", "markdown")
