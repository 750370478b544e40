import pytest

from gecfix import Checker


@pytest.mark.parametrize(
    ("syntax", "source", "expected"),
    [
        ("python", "# These files\n# is new.\n", "# These files\n# are new.\n"),
        ("java", "/**\n * We saw the\n * the sea.\n */", "/**\n * We saw the\n * sea.\n */"),
        ("rust", "/// Then he me\n/// gave it.\n", "/// Then he gave\n/// me it.\n"),
        ("python", '"""We dont care."""', '"""We don\'t care."""'),
        ("python", "'We dont care.'", "'We dont care.'"),  # the apostrophe would end the string
    ],
)
def test_edits_keep_the_delimiters(model, syntax, source, expected):
    model.corruptions.append(("me gave", "gave me", 1.0))
    assert Checker().fix(source, syntax) == expected


def test_the_model_reads_sentences_without_markup(model):
    source = "/** Calls {@link #run} on <b>each</b>\n * task.\n * @param task the job to run */"
    Checker().check(source, "java")
    assert model.seen == ["Calls \ufffc on each task.", "the job to run"]
