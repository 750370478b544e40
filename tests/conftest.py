import re

import pytest
from click.testing import CliRunner

from gecfix.cli import cli
from gecfix.edits.candidate import Candidate
from gecfix.edits.edit import Edit
from gecfix.pipeline.corrector import Corrector
from gecfix.pipeline.scoring import CandidateScore

# pattern, replacement, error probability
SCRIPTED_EDITS = [
    (r"\brecieve\b", "receive", 1.0),
    (r"\bteh\b", "the", 1.0),
    (r"\ba(?= (?:apple|old|egg)\b)", "an", 1.0),
    (r"(?<=\bthe )the ", "", 1.0),
    (r"(?<=files )is\b", "are", 1.0),
    (r"\bdont\b", "don't", 1.0),
    (r"(?<=^However)(?= )", ",", 1.0),
    (r"(?<=depends )of\b", "on", 0.5),
    (r"(?<=问)提", "题", 1.0),
]


class ScriptedModel:
    """Stands in for the networks, so that tests of everything around them are quick and exact."""

    def __init__(self):
        self.corruptions, self.seen = list(SCRIPTED_EDITS), []

    def __call__(self, sentences):
        self.seen += sentences
        return [
            [
                Candidate(
                    [Edit(*match.span(), match.expand(new), len(match[0]) == len(new))],
                    {"scripted": probability},
                    is_joint=True,
                )
                for pattern, new, probability in self.corruptions
                for match in re.finditer(pattern, sentence)
            ]
            for sentence in sentences
        ]


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty current folder, with undo records of its own."""
    directory = tmp_path / "project"
    directory.mkdir()
    monkeypatch.chdir(directory)
    monkeypatch.setenv("GECFIX_STATE_DIR", str(tmp_path / "state"))
    for name in ("FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return directory


@pytest.fixture
def model(project, tmp_path, monkeypatch):
    scripted = ScriptedModel()
    monkeypatch.setenv("GECFIX_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(Corrector, "engine", property(lambda _: scripted))
    monkeypatch.setattr(Corrector, "thresholds", {})
    monkeypatch.setattr(
        Corrector, "score_features", lambda _, features: CandidateScore(features["scripted"], 1)
    )
    return scripted


@pytest.fixture
def gecfix(project):
    def run(*arguments, input=None):
        return CliRunner().invoke(cli, list(map(str, arguments)), input, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def backbones(tmp_path_factory):
    import tiny

    directory = tmp_path_factory.mktemp("backbones")
    tiny.build(directory)
    return directory


@pytest.fixture
def train(gecfix, backbones, project, tmp_path, monkeypatch):
    """Run `gecfix train` on a tiny backbone. Keyword `a__b=1` is `--set a.b=1`."""
    import tiny

    monkeypatch.setenv("GECFIX_CACHE_DIR", str(tmp_path / "cache"))

    def run(kind, language, backbone, steps=4, fails=False, **overrides):
        (project / "recipe.toml").write_text(tiny.recipe(backbones, language, backbone, steps))
        settings = [f"--set={key.replace('__', '.')}={value}" for key, value in overrides.items()]
        result = gecfix("train", kind, "--config", "recipe.toml", *settings)
        assert result.exit_code == 2 * fails, result.stderr
        return result.stderr

    return run
