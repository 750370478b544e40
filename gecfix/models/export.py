"""The one exporter: a backbone and trained weights, from numpy arrays to a CTranslate2 model."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from safetensors.numpy import load_file, save_file

from gecfix.edits.subwords import SubwordTokenizer
from gecfix.errors import GecfixError
from gecfix.files.writing import compute_file_digest
from gecfix.models.backbone import WORD_EMBEDDINGS, Array, Backbone, build_vocabulary_rows
from gecfix.models.manifest import Component, TaggerConfig
from gecfix.models.shortlist import write_shortlist

_ACTIVATIONS = {"gelu": specs.Activation.GELU, "relu": specs.Activation.RELU}


class MergedWeights:
    """The backbone's weights with the trained ones merged in."""

    def __init__(self, backbone: Backbone, trained: dict[str, Any], lora_scale: float) -> None:
        self.backbone, self.trained, self.lora_scale = backbone, trained, lora_scale

    def __getitem__(self, name: str) -> Array:
        trained_tensor = self.trained.get(f"backbone.{name}")
        weight: Array = (
            self.backbone[name] if trained_tensor is None else trained_tensor.astype(np.float32)
        )
        layer, _, kind = f"backbone.{name}".rpartition(".")
        if kind == "weight" and f"{layer}.lora_A.default.weight" in self.trained:
            down, up = (self.trained[f"{layer}.lora_{half}.default.weight"] for half in "AB")
            weight = weight + self.lora_scale * (up.astype(np.float32) @ down.astype(np.float32))
        return weight

    def fill_linear(self, spec: Any, *layers: str) -> None:
        """Several layers are stacked into one, as CTranslate2 expects for query, key and value."""
        spec.weight = np.concatenate([self[f"{layer}.weight"] for layer in layers])
        spec.bias = np.concatenate([self[f"{layer}.bias"] for layer in layers])

    def fill_norm(self, spec: Any, layer: str) -> None:
        """Copy the normalization `layer` into `spec`."""
        spec.gamma, spec.beta = self[f"{layer}.weight"], self[f"{layer}.bias"]


def export(component: Component, directory: Path, quantization: str | None = "int8") -> None:
    """Convert `component` into `directory`, with all that serving needs from the backbone."""
    if (
        not component.weights.is_file()
        or compute_file_digest(component.weights) != component.config.sha256
    ):
        raise GecfixError(
            f"{component.weights} is missing or damaged; copy the model directory again"
        )
    backbone = Backbone(component.config.backbone, component.config.revision)
    tokenizer_path = (
        component.tokenizer if component.tokenizer.exists() else backbone.file("tokenizer.json")
    )
    shutil.copyfile(tokenizer_path, directory / "tokenizer.json")
    tokenizer, trained = SubwordTokenizer(tokenizer_path), load_file(component.weights)
    weights = MergedWeights(backbone, trained, component.config.lora_scale)
    if not isinstance(component.config, TaggerConfig):
        _save_spec(_build_bart_spec(weights, tokenizer), directory, quantization)
        if tokenizer.get_token(tokenizer.start) == "<s>":  # BERT's vocabulary is in another order
            size = tokenizer.tokenizer.get_vocab_size()
            write_shortlist(list(map(tokenizer.get_token, range(size))), directory)
        return
    _save_spec(_build_encoder_spec(weights, tokenizer), directory / "tuned", quantization)
    if component.config.residual.startswith("D"):
        _save_spec(
            _build_encoder_spec(MergedWeights(backbone, {}, 0), tokenizer),
            directory / "frozen",
            quantization,
        )
    head = {
        name.removeprefix("head."): array.astype(np.float32) if array.dtype.kind == "f" else array
        for name, array in trained.items()
        if name.startswith("head.")
    }
    if component.config.vocabulary:
        head["rows"] = build_vocabulary_rows(
            backbone[WORD_EMBEDDINGS], tokenizer, component.config.vocabulary.split()
        )
    save_file(head, directory / "head.safetensors")


def _save_spec(spec: Any, directory: Path, quantization: str | None) -> None:
    directory.mkdir(exist_ok=True)
    spec.validate()
    spec.optimize(quantization)
    spec.save(str(directory))


def _get_activation(name: str) -> Any:
    if name not in _ACTIVATIONS:
        raise GecfixError(f"backbones with the activation '{name}' cannot be served")
    return _ACTIVATIONS[name]


def _build_encoder_spec(weights: MergedWeights, tokenizer: SubwordTokenizer) -> Any:
    config = weights.backbone.config
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=_get_activation(config["hidden_act"]),
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights[WORD_EMBEDDINGS]
    # RoBERTa counts positions from after its padding token. Every token has type 0.
    first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    encoder.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"][first:]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    weights.fill_norm(encoder.layernorm_embedding, "embeddings.LayerNorm")
    for index, layer in enumerate(encoder.layer):
        name, attention = f"encoder.layer.{index}", layer.self_attention
        projections = (f"{name}.attention.self.{kind}" for kind in ("query", "key", "value"))
        weights.fill_linear(attention.linear[0], *projections)
        weights.fill_linear(attention.linear[1], f"{name}.attention.output.dense")
        weights.fill_norm(attention.layer_norm, f"{name}.attention.output.LayerNorm")
        weights.fill_linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        weights.fill_linear(layer.ffn.linear_1, f"{name}.output.dense")
        weights.fill_norm(layer.ffn.layer_norm, f"{name}.output.LayerNorm")
    spec = specs.TransformerEncoderModelSpec(encoder)
    vocabulary = list(map(tokenizer.get_token, range(config["vocab_size"])))
    spec.register_vocabulary(vocabulary)
    spec.config.unk_token = vocabulary[tokenizer.unknown]
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    return spec


def _build_bart_spec(weights: MergedWeights, tokenizer: SubwordTokenizer) -> Any:
    config = weights.backbone.config
    spec = specs.TransformerSpec.from_config(
        (config["encoder_layers"], config["decoder_layers"]),
        config["encoder_attention_heads"],
        pre_norm=False,
        activation=_get_activation(config["activation_function"]),
        layernorm_embedding=True,
    )
    embeddings = weights["shared.weight"]
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = embeddings
    spec.decoder.projection.weight = embeddings
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.scale_embeddings = bool(config.get("scale_embedding"))
        stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"][2:]
        weights.fill_norm(stack.layernorm_embedding, f"{side}.layernorm_embedding")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            _fill_bart_attention(weights, layer.self_attention, f"{name}.self_attn", ("qkv",))
            if side == "decoder":
                _fill_bart_attention(weights, layer.attention, f"{name}.encoder_attn", ("q", "kv"))
            weights.fill_linear(layer.ffn.linear_0, f"{name}.fc1")
            weights.fill_linear(layer.ffn.linear_1, f"{name}.fc2")
            weights.fill_norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
    vocabulary = list(map(tokenizer.get_token, range(config["vocab_size"])))
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.bos_token, spec.config.unk_token = (
        vocabulary[tokenizer.start],
        vocabulary[tokenizer.unknown],
    )
    spec.config.eos_token = spec.config.decoder_start_token = vocabulary[tokenizer.end]
    return spec


def _fill_bart_attention(
    weights: MergedWeights, spec: Any, name: str, stacks: tuple[str, ...]
) -> None:
    for linear, letters in zip(spec.linear, stacks):
        weights.fill_linear(linear, *(f"{name}.{letter}_proj" for letter in letters))
    weights.fill_linear(spec.linear[-1], f"{name}.out_proj")
    weights.fill_norm(spec.layer_norm, f"{name}_layer_norm")
