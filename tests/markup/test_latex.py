import pytest

from gecfix import Checker


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            r"Erd\H{o}s met Fran\c cois at the end of the day in Troms\o{}.",
            "Erdős met François at the end of the day in Tromsø.",
        ),
        (r"It is a na\"{\i}ve caf{\'e}.", "It is a naïve café."),
        (
            r"\newcommand{\ours}{\textsc{Falcon}\xspace}\ours{} runs in \LaTeX.",
            "Falcon runs in LaTeX.",
        ),
        (r"$f$ maps it to \unknown{x}.", "\ufffc maps it to \ufffc."),
        (r"He said \enquote{it is late}.", 'He said "it is late".'),
    ],
)
def test_the_model_reads_the_rendered_sentence(model, source, expected):
    Checker().check(source, "latex")
    assert model.seen == [expected]


def test_text_macros_are_read_from_the_config(model, project, gecfix):
    path = project / "paper.tex"
    path.write_text(r"These \revised{files is new} and \added[id=recieve]{so is teh rest}.")
    assert gecfix("check").exit_code == 0  # and the result is cached
    (project / "gecfix.toml").write_text(r"text-macros = ['revised', '\added']")
    gecfix("fix")
    assert (
        path.read_text() == r"These \revised{files are new} and \added[id=recieve]{so is the rest}."
    )
