"""What CTranslate2 and numpy serve is what transformers and torch trained."""

import errno
import json
import threading
from collections import Counter
from functools import partial
from pathlib import Path

import ctranslate2
import numpy as np
import pytest
import tiny
import torch

from gecfix import GecfixError
from gecfix.edits.character_tags import KEEP, CharacterOperation, CharacterStep
from gecfix.edits.instructions import InstructionTag
from gecfix.edits.words import split_words
from gecfix.inference.bart import Bart, DecodingRequest
from gecfix.inference.multi_round import DecodingState, MultiRoundTagger, RoundOutput, ScoredStep
from gecfix.inference.runtime import Runtime
from gecfix.inference.tagger import Tagger
from gecfix.models import export, store
from gecfix.models.manifest import Model
from gecfix.training.heads import build_word_inputs
from gecfix.training.iln_tagger import IlnTask
from gecfix.training.instructgec import InstructGecTask
from gecfix.training.recipe import read_recipe
from gecfix.training.tagger import TaggerTask

pytestmark = pytest.mark.torch


@pytest.fixture
def unquantized(monkeypatch):
    monkeypatch.setattr(export, "export", partial(export.export, quantization=None))


def reload_task(task, *arguments):
    return task(read_recipe(Path("recipe.toml"), ["init=out", "output=unused"]), *arguments).eval()


@pytest.mark.parametrize(("backbone", "rank"), [("roberta", 4), ("bert", 4), ("roberta", 0)])
def test_english_tagger(train, unquantized, backbone, rank):
    train("tagger", "en", backbone, 10, model__lora_rank=rank)
    task, tagger = reload_task(TaggerTask, Counter()), Tagger(Model.open("out"), Runtime("cpu"))
    sentences = [split_words(text) for text in ("My sisterhood like the small dog.", "The cat")]
    inputs = build_word_inputs(
        [task.tokenizer.encode_words(words) for words in sentences], task.tokenizer
    )
    with torch.no_grad():
        for states, words, tagging in zip(
            task.encode_words(**inputs), sentences, tagger.tag_sentences(sentences), strict=True
        ):
            word_states, following = states[: len(words) + 1], states[1 : len(words) + 2]
            assert np.allclose(
                task.head["tag"](word_states).softmax(-1)[1:], tagging.tags[1:], atol=1e-3
            )
            assert np.allclose(
                task.head["gap"](torch.cat([word_states, following], -1)).softmax(-1)[:, 1],
                tagging.gaps,
                atol=1e-3,
            )
            assert np.allclose(
                task.head["replace"](word_states),
                tagger.head.score_vocabulary("replace", word_states.numpy()),
                atol=1e-2,
            )


@pytest.mark.parametrize("residual", ["none", "SA", "SC", "DA", "DC"])
def test_chinese_tagger(train, unquantized, residual):
    iln = f'{{residual="{residual}", normalization=true, threshold=0.48, target_text=["zh.txt"]}}'
    train("iln-tagger", "zh", "bert", 10, iln=iln)
    task, served = (
        reload_task(IlnTask, Counter()),
        MultiRoundTagger(Model.open("out"), Runtime("cpu")),
    )
    assert 0 < (task.head["norm"].weight.abs() > 0.48).sum() < 256  # some channels are exchanged
    text = tiny.CHINESE[0].replace("题", "提")
    batch = task.collate_examples(task.build_examples([(text, text)], None), None)
    with torch.no_grad():
        states = task.encode_words(batch["ids"], batch["positions"])
        normalized = task.head["norm"](task.compute_features(states, batch))
        tags = task.compute_tag_logits(normalized, task.compute_character_logits(states, batch)[1])
    assert np.allclose(tags[0].softmax(-1), served.predict_tags([list(text)])[0], atol=5e-3)


@pytest.mark.parametrize("rank", [4, 0])
def test_bart(train, unquantized, rank):
    train("tagger", "en", "roberta", output="tagger")
    train("instructgec", "en", "bart", 20, instructgec__tagger="tagger", model__lora_rank=rank)
    task, bart = reload_task(InstructGecTask), Bart(Model.open("out").corrector, Runtime("cpu"))
    token_ids = task.tokenizer.encode_words(split_words("My sister like it."))
    prompt = task.build_prompt(
        token_ids, [InstructionTag.KEEP] * 3 + [InstructionTag.REPLACE] + [InstructionTag.KEEP] * 2
    )
    tokens, scores = zip(*bart._generate([DecodingRequest(prompt, [], 0)])[0], strict=True)
    shifted = torch.tensor([[task.tokenizer.end, task.tokenizer.start, *tokens[:-1]]])
    with torch.no_grad():
        states = task.backbone(torch.tensor([prompt]), decoder_input_ids=shifted).last_hidden_state
        best = (states[0, 1:] @ task.backbone.shared.weight.T).log_softmax(-1).max(-1)
    assert tuple(best.indices.tolist()) == tokens
    assert np.allclose(best.values, scores, atol=1e-3)


def test_bart_with_a_lead_writes_only_the_stretch_around_the_flags(train):
    train("tagger", "en", "roberta", output="tagger")
    train("instructgec", "en", "bart", instructgec__tagger="tagger", instructgec__lead=2)
    task, bart = reload_task(InstructGecTask), Bart(Model.open("out").corrector, Runtime("cpu"))
    source = "Teh small dog and my sister likes the cat and the small dog at home."
    words, target = split_words(source), source.replace("Teh", "The").replace("likes", "like")
    flags = [
        InstructionTag.REPLACE if position == 7 else InstructionTag.KEEP
        for position in range(len(words) + 1)
    ]
    (example,) = task.build_prompts(task.align_pair(source, target), flags, "predicted")
    decode = task.tokenizer.tokenizer.decode
    assert decode(example.target[1:]) == " my sister like the cat and the small"
    prompt = bart._build_request(task.tokenizer.encode_words(words), flags)
    assert bart._get_forced_prefix(prompt) == example.target[: example.forced_count]
    generated = decode(
        [token for token, _ in bart._generate([prompt])[0]][: prompt.skipped_count + 1]
    )
    assert source.startswith(generated) and generated.startswith("Teh small dog and ")


def test_rounds_record_their_steps_and_stop_at_a_cycle():
    def build_round(error_probability, **steps):
        positions = range(len(state.tokens) + 1)
        scored = [ScoredStep(steps.get(f"at{position}", KEEP), 0.8) for position in positions]
        return RoundOutput(scored, [error_probability] * len(scored))

    state = DecodingState(list("他好好"), [0, 1, 2, 3])
    assert state.apply_round(build_round(0.9, at1=CharacterStep(CharacterOperation.S, "你")))
    assert state.apply_round(build_round(0.7, at1=CharacterStep(CharacterOperation.M, "们")))
    assert not state.apply_round(build_round(0.5, at2=CharacterStep(CharacterOperation.R)))
    assert (state.tokens, state.origins) == (list("你们好好"), [0, 1, 1, 2, 3])
    assert state.applied_steps == [(1, 0.8), (1, 0.8)]
    assert (state.source_errors, state.output_errors) == ([0.9] * 4, [0.5] * 5)


@pytest.fixture
def tagger(train):
    train("tagger", "zh", "bert")
    return Model.open("out").tagger


def test_models_install_list_and_remove(tagger, gecfix):
    assert "not installed" in gecfix("models", "list", "out").stdout
    gecfix("models", "install", "out")
    assert str(store.get_install_path(tagger)) in gecfix("models", "list", "out").stdout
    gecfix("models", "remove", "out")
    assert not store.get_install_path(tagger).exists()


def test_two_first_runs_convert_once(tagger, capsys):
    threads = [threading.Thread(target=store.ensure_installed, args=[tagger]) for _ in range(2)]
    for step in ("start", "join"):
        for thread in threads:
            getattr(thread, step)()
    assert capsys.readouterr().err.count("First use") == 1
    assert (store.get_install_path(tagger) / "tuned/model.bin").exists()


@pytest.mark.parametrize(
    ("error", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left"), GecfixError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failed_conversion_leaves_nothing(tagger, monkeypatch, error, raised):
    def fail(*_):
        raise error

    monkeypatch.setattr(export, "save_file", fail)
    with pytest.raises(raised):
        store.ensure_installed(tagger)
    assert [path for path in store.get_store_directory().iterdir() if path.suffix != ".lock"] == []


def test_no_network_is_a_clear_error(tagger, gecfix, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    data = json.loads(Path("out/manifest.json").read_text())
    data["tagger"]["backbone"] = "example/not-downloaded"
    Path("out/manifest.json").write_text(json.dumps(data))
    result = gecfix("models", "install", "out")
    assert result.exit_code == 2
    assert "cannot download model.safetensors of example/not-downloaded" in result.stderr


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("manifest.json", "{", "damaged"),
        ("manifest.json", '{"format": 99}', "upgrade"),
        ("tagger.safetensors", "x", "damaged"),
    ],
)
def test_a_damaged_or_newer_model_directory(tagger, gecfix, name, data, words):
    Path("out", name).write_text(data)
    assert words in gecfix("models", "install", "out").stderr


def test_auto_uses_a_supported_type_and_falls_back_if_bart_does_not_fit(monkeypatch, tmp_path):
    def load_network(directory, device="cpu", **options):
        if device == "cuda" and directory.endswith("bart"):
            raise RuntimeError("CUDA failed with error out of memory")
        return device, options.get("compute_type")

    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(ctranslate2, "get_supported_compute_types", lambda _: {"float32"})
    monkeypatch.setattr(ctranslate2, "Encoder", load_network)
    runtime = Runtime("auto")
    assert runtime.load_network("Encoder", tmp_path / "tagger", len) == ("cuda", "float32")
    assert runtime.load_network("Encoder", tmp_path / "bart", len) == ("cpu", None)


def test_device_choice_without_a_working_gpu(tagger, gecfix, monkeypatch, caplog):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 0)
    assert "none was found" in gecfix("check", "-", "--device", "cuda", input="").stderr

    def run_trial(_):
        raise RuntimeError("libcublas.so.12 is not found")

    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    directory = store.ensure_installed(tagger) / "tuned"
    assert Runtime("auto").load_network("Encoder", directory, run_trial).device == "cpu"
    assert "using the CPU" in caplog.text
    with pytest.raises(GecfixError, match="needs a working GPU"):
        Runtime("cuda").load_network("Encoder", directory, run_trial)
