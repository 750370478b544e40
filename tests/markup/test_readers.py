"""All prose is checked, and nothing else changes. `cases/README.md` describes the cases."""

import re
from random import Random
from typing import get_args

import pytest
from markup_helpers import CASES, generate_markup

from gecfix import Checker, GecfixError
from gecfix.markup.readers import READERS, read_prose
from gecfix.markup.sentences import split_sentences
from gecfix.settings import Syntax

NON_PROSE_SAMPLE = """\
Open https://example.com/recieve?x=recieve or mail recieve@example.com for teh news.

Pass --recieve and -recieve to /usr/recieve/bin or recieve.py in teh shell.

Call recieve_all(), obj.recieve, @recieve or Zm9v/recieve+YQ== from teh script.
"""


def test_every_syntax_has_a_reader():
    assert set(READERS) == set(get_args(Syntax)) - {"auto"}


@pytest.mark.parametrize(("syntax", "name"), [(s, name) for s in CASES for name in CASES[s]])
def test_only_prose_is_fixed(model, syntax, name):
    checker = Checker(no_cache=True, ignore=["spacing"])
    for line_end in ("\n", "\r\n", "\r"):
        source = CASES[syntax][name].replace("\n", line_end)
        assert checker.fix(source, syntax) == source.replace("teh", "the")


@pytest.mark.parametrize("syntax", ["text", "markdown", "rst", "latex", "html", "lines"])
def test_urls_paths_and_identifiers_are_unchanged(model, syntax):
    assert Checker().fix(NON_PROSE_SAMPLE, syntax) == NON_PROSE_SAMPLE.replace("teh", "the")


@pytest.mark.parametrize(("syntax", "opening"), [("markdown", "> "), ("latex", "\\emph{")])
def test_nesting_has_a_limit(model, syntax, opening):
    assert Checker().check(opening * 900 + "It is teh end.", syntax)
    with pytest.raises(GecfixError, match="nested deeper"):
        Checker().check(opening * 1100 + "It is teh end.", syntax)


@pytest.mark.parametrize("syntax", READERS)
def test_random_input_has_correct_offsets_and_keeps_its_markup(model, syntax):
    rng, checker = Random(syntax), Checker(no_cache=True)
    for _ in range(300):
        source = generate_markup(rng, syntax)
        try:
            blocks = read_prose(source, syntax).blocks
        except GecfixError:
            assert syntax == "notebook"
            continue
        for block in blocks:
            for text in (sentence.mapped_text for sentence in split_sentences(block)):
                for character, start, end, is_editable in zip(
                    text.text, text.starts, text.ends, text.editable, strict=True
                ):
                    if is_editable and not character.isspace():
                        assert source[start:end] == character, source
        fixed = checker.fix(source, syntax)
        assert re.sub(r"[\w \t,]", "", fixed) == re.sub(r"[\w \t,]", "", source)
