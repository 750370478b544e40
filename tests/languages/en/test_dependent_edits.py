import pytest

from gecfix.edits.edit import Edit, apply_edits
from gecfix.languages.en.dependent_edits import add_article_edits, add_capital


@pytest.mark.parametrize(
    ("sentence", "edit", "expected"),
    [
        ("It rained, we left.", Edit(9, 10, "."), "It rained. We left."),
        ("The life is short.", Edit(0, 4, ""), "Life is short."),
        ("Weather is bad.", Edit(0, 0, "The "), "The weather is bad."),
        ("Thames is wide.", Edit(0, 0, "The "), "The Thames is wide."),
    ],
)
def test_capital_follows_the_sentence_start(sentence, edit, expected):
    assert apply_edits(sentence, [add_capital(sentence, edit)]) == expected


@pytest.mark.parametrize(
    ("sentence", "edit", "expected"),
    [
        ("It is a ncredible view.", Edit(8, 17, "incredible"), "It is an incredible view."),
        ("It is a more older one.", Edit(8, 13, ""), "It is an older one."),
        ("An big egg fell.", Edit(3, 6, "small"), "A small egg fell."),
        ("The data is old.", Edit(9, 11, "are"), "The data are old."),
    ],
)
def test_article_follows_the_corrected_word(sentence, edit, expected):
    assert apply_edits(sentence, add_article_edits(sentence, [edit])) == expected
