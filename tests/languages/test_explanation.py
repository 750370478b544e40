import re
import tomllib
from pathlib import Path
from string import Formatter

import pytest
from marked_text import parse_marked_sentence

from gecfix import Checker
from gecfix.edits.edit import Edit
from gecfix.languages import LANGUAGES, detect_script
from gecfix.languages.explanation import EditExcerpt, explain_edit, explain_move, load_reason_table
from gecfix.languages.rule_classifier import classify_edit
from gecfix.messages import load_templates

CASES = tomllib.loads(Path(__file__).with_name("explanation_cases.toml").read_text("utf-8"))


def get_fields(template):
    return {field for _, field, _, _ in Formatter().parse(template) if field}


@pytest.mark.parametrize(("marked", "expected"), CASES.items())
def test_edit_gets_expected_message(marked, expected):
    sentence, edit = parse_marked_sentence(marked)
    language = detect_script(sentence)
    excerpt = EditExcerpt.from_edit(sentence, edit, classify_edit(sentence, edit, language))
    assert explain_edit(excerpt, language).render(language.code) == expected


def test_every_template_has_each_language_with_same_fields():
    for key, templates in load_templates().items():
        assert templates.keys() == LANGUAGES.keys(), key
        assert get_fields(templates["en"]) == get_fields(templates["zh"]), key


@pytest.mark.parametrize("code", LANGUAGES)
def test_pattern_templates_use_only_named_groups(code):
    data = load_reason_table(code).data
    for pattern in data.patterns + data.fallback_patterns:
        available = {"source", "target", *re.findall(r"\(\?P<(\w+)>", pattern.match)}
        assert get_fields(pattern.en) | get_fields(pattern.zh) <= available, pattern.match


def test_moved_words_are_not_called_missing_or_redundant():
    group = [Edit(2, 2, "often "), Edit(10, 16, "")]
    for edit in group:
        assert "position" in explain_move("I go there often.", edit, group).render("en")


def test_explanation_reads_other_corrections_as_context(model):
    model.corruptions += [(r"\bhav\b", "have", 1.0), (r"\btook\b", "taken", 1.0)]
    assert Checker().check("I hav took it.")[1].message.startswith('After "have"')


def test_message_language_overrides_sentence_language(model, gecfix):
    text = "We recieve it.\n\n请回答这个问提。\n"
    for choice, expected in {
        "auto": [False, True],
        "en": [False, False],
        "zh": [True, True],
    }.items():
        result = gecfix(
            "check", "-", "--output-format=concise", f"--message-language={choice}", input=text
        )
        assert ["改为" in line for line in result.stdout.splitlines()] == expected
        messages = [finding.message for finding in Checker(message_language=choice).check(text)]
        assert ["“" in message for message in messages] == expected
