"""Names that recipes and model directories store must not follow a renaming in the code."""

import json
from pathlib import Path

import pytest
from msgspec import inspect
from safetensors import safe_open

from gecfix.languages.noise.corrupter import Noise
from gecfix.training.recipe import Recipe

RELEASED_RECIPE_KEYS = {
    "": "language output data_dir seed init licence credits confusions learn_from data noise stages",
    "data": "path weight noise matching",
    "model": "backbone revision lora_rank frozen_layers dropout",
    "run": "batch_tokens accumulate longest_sentence precision optimizer threads weight_decay workers validation validation_examples validate_every patience",
    "stages": "steps minutes data learning_rate head_learning_rate warmup_steps decay frozen_encoder errors_only prompts",
    "tagger": "head guesses flag_threshold sentence_threshold",
    "instructgec": "tagger layout prompts mask_rate divergence divergence_weight flagged_only lead markers",
    "iln": "residual normalization target_text sparsity threshold augmentations mask_rate rounds",
}
VOCABULARY_HEADS = {
    f"{head}.{tensor}"
    for head in ("replace", "insert")
    for tensor in "bias dense.weight dense.bias layer_norm.weight layer_norm.bias other.weight other.bias".split()
}
ILN_TENSORS = (
    "hidden.weight hidden.bias norm.weight norm.bias norm.target_weight norm.target_bias "
    "norm.exchanged likeness.bonus likeness.pairs likeness.pair_kinds"
)


@pytest.mark.parametrize(("table", "keys"), RELEASED_RECIPE_KEYS.items())
def test_released_recipe_keys_exist(table, keys):
    info = inspect.type_info(Recipe)
    if table:
        info = next(field.type for field in info.fields if field.encode_name == table)
    fields = getattr(info, "item_type", info).fields
    assert set(keys.split()) <= {field.encode_name for field in fields}


def test_released_noise_keys_exist():
    assert {"mix", "rates", "join", "part", "fluency"} <= set(Noise.__struct_encode_fields__)


@pytest.mark.torch
@pytest.mark.parametrize(
    ("command", "language", "options", "tensors"),
    [
        ("tagger", "en", {}, "gap.weight gap.bias"),
        ("iln-tagger", "zh", {"iln": '{normalization=true, target_text=["zh.txt"]}'}, ILN_TENSORS),
    ],
)
def test_training_writes_the_released_tensor_names(train, command, language, options, tensors):
    train(command, language, "bert", **options)
    names = set(safe_open("out/tagger.safetensors", "numpy").keys())
    head = {name.removeprefix("head.") for name in names if name.startswith("head.")}
    assert head == VOCABULARY_HEADS | {"tag.weight", "tag.bias", *tensors.split()}
    assert "backbone.encoder.layer.0.attention.self.query.lora_A.default.weight" in names
    assert "guesses" in json.loads(Path("out/manifest.json").read_text())["tagger"]
