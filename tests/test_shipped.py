"""The shipped weights, as users meet them. The first run downloads the backbones."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gecfix import Checker
from gecfix.edits.alignment import align
from gecfix.edits.words import split_word_texts
from gecfix.files.writing import compute_file_digest
from gecfix.models.manifest import Model
from gecfix.paths import get_cache_directory

pytestmark = pytest.mark.download

ROOT = Path(__file__).parent.parent
ESSAY = (ROOT / "examples/essay.txt").read_text()
SENTENCES = [
    line.split("\t") for line in (ROOT / "tests/shipped_cases.tsv").read_text("utf-8").splitlines()
]
CORRECTIONS = {
    "a old": "an old",
    "never grew": "never grown",
    "However the": "However, the",
    "interested on": "interested in",
    "garden teach": "garden teaches",
    "the the": "the",
    "There is many": "There are many",
    "who live": "who lives",
    "definately": "definitely",
    "to growing": "to grow",
    "to start": "to starting",
}


def list_changes(before, after):
    source, target = split_word_texts(before), split_word_texts(after)
    return {(c.start, c.end, *target[c.target_start : c.target_end]) for c in align(source, target)}


@pytest.fixture(scope="module")
def checker():
    return Checker(no_cache=True)


def test_the_example_essay(checker):
    expected = ESSAY
    for source, target in CORRECTIONS.items():
        expected = expected.replace(source, target)
    fixed = checker.fix(ESSAY)
    assert list_changes(ESSAY, fixed) <= list_changes(ESSAY, expected)
    assert len(list_changes(ESSAY, fixed)) >= 9
    assert fixed.count("\n") == ESSAY.count("\n")
    assert checker.check(expected) == []


def test_both_languages_in_one_document(checker):
    text = "These files is new.\n\n我们需要先安装 `gecfix`，然后在运行这个命今。\n"
    fixed = checker.fix(text, "markdown")
    assert fixed.startswith("These files are new.\n\n我们需要先安装 `gecfix`，")
    assert fixed.endswith("这个命令。\n")


def test_a_stray_traditional_character_is_for_thorough_alone(checker):
    text = "我们明天一起去图書馆看报纸。"
    assert checker.fix(text) == text
    assert Checker(no_cache=True, level="thorough").fix(text) == text.replace("書", "书")


def test_the_end_of_a_very_long_sentence_is_checked(checker):
    text = "We bought " + "some bread, a bottle of milk, " * 120 + "and a orange."
    assert checker.fix(text) == text.replace("a orange", "an orange")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_manifests_match_their_weights_and_name_their_sources(language):
    model = Model.open(f"shipped:{language}")
    assert all(
        compute_file_digest(component.weights) == component.config.sha256
        for component in model.components
    )
    assert model.manifest.credits
    assert set(model.manifest.thresholds) == {"safe", "standard", "thorough"}


def test_serving_needs_no_torch_or_network_and_a_cached_run_no_model(
    checker, tmp_path, monkeypatch
):
    checker.check("This is is it.")  # converts the model, if this is the first use
    (tmp_path / "models").symlink_to(get_cache_directory() / "models")
    monkeypatch.setenv("GECFIX_CACHE_DIR", str(tmp_path))
    script = (
        "import gecfix, json, sys\n"
        "fixed = gecfix.Checker().fix('It is in the the folder.')\n"
        "print(json.dumps([fixed, sorted(sys.modules)]))"
    )
    runs = [
        subprocess.run(
            [sys.executable, "-c", script], capture_output=True, check=True, cwd=tmp_path
        )
        for _ in range(2)
    ]
    (fixed, first), (again, second) = (json.loads(run.stdout) for run in runs)
    assert fixed == again
    assert fixed.startswith("It is in the folder")
    assert "ctranslate2" in first
    assert not {"torch", "transformers", "huggingface_hub"} & set(first)
    assert not {"ctranslate2", "numpy"} & set(second)


@pytest.mark.skipif(
    not (ROOT / ".git").exists() or not shutil.which("git"), reason="needs a git checkout"
)
def test_the_hooks_install_into_an_empty_environment_and_work(project):
    (project / "notes.md").write_text("You will recieve `teh` keys.\n")
    for command in (["init"], ["add", "."]):
        subprocess.run(["git", *command], check=True, capture_output=True)
    command = [sys.executable, "-m", "pre_commit", "try-repo", ROOT, "--all-files"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "1 finding in 1 file" in result.stdout, result.stdout + result.stderr
    assert "files were modified by this hook" in result.stdout
    assert (project / "notes.md").read_text() == "You will receive `teh` keys.\n"


@pytest.mark.parametrize(("text", "expected"), SENTENCES)
def test_sentence_is_corrected(checker, text, expected):
    assert checker.fix(text) == expected


def test_barts_shortlist_has_rare_words_and_their_other_forms(checker):
    text = "The scheduler periodically reconcile a ephemeral replica."
    expected = "The scheduler periodically reconciles an ephemeral replica."
    flagged = checker.get_corrector("en").engine.run_models([text])[0]
    assert flagged.rewrite.text == expected


@pytest.mark.parametrize("noun", ["dinosaurs", "volcanoes", "sculptures", "telescopes"])
def test_bart_can_start_at_a_rare_word(checker, noun):
    sentence = f"In the old pictures, these {noun} really is very large."
    flagged = checker.get_corrector("en").engine.run_models([sentence])[0]
    assert flagged.rewrite.text == sentence.replace(" is ", " are ")
