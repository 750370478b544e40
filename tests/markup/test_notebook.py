import pytest
from markup_helpers import build_notebook

from gecfix import Checker


@pytest.mark.parametrize(
    ("pattern", "replacement", "source", "expected"),
    [
        ("(?<=saw )(?=dog)", "the ", "We all saw\ndog there.", "We all saw\nthe dog there."),
        ("me gave", "gave me", "Then he me\ngave it.", "Then he gave\nme it."),
        ("(?<=the )the ", "", "We saw the\nthe sea.", "We saw the\nsea."),
    ],
)
def test_edits_at_a_line_wrap_keep_the_strings(model, pattern, replacement, source, expected):
    model.corruptions = [(pattern, replacement, 1.0)]
    assert Checker().fix(build_notebook(source), "notebook") == build_notebook(expected)


def test_invalid_json_is_an_error(model, project, gecfix):
    (project / "a.ipynb").write_text(build_notebook("It is teh end.")[:-5])
    result = gecfix("fix")
    assert result.exit_code == 2
    assert "a.ipynb: not a valid notebook" in result.stderr
