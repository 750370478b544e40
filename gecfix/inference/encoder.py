"""A tagger's encoder on CTranslate2, and the layers of its head in numpy."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from gecfix.edits.subwords import SubwordTokenizer, TokenIds
from gecfix.inference.runtime import Runtime
from gecfix.models.backbone import Array

BATCH_TOKENS = 256


def count_tokens(token_ids: Sequence[TokenIds]) -> int:
    """Return the sequence length for `token_ids`, with the start and end tokens."""
    return sum(map(len, token_ids)) + 2


class WordEncoder:
    """The converted encoder in `directory`, with its token states pooled by word."""

    def __init__(self, directory: Path, tokenizer: SubwordTokenizer, runtime: Runtime) -> None:
        self.tokenizer = tokenizer
        self.model = runtime.load_network(
            "Encoder", directory, lambda model: model.forward_batch([[0, 0]])
        )

    def encode_sentences(self, sentences: Sequence[Sequence[TokenIds]]) -> list[Array]:
        """Return for each of `sentences` the mean token state of its start, words and end."""
        import ctranslate2

        output = self.model.forward_batch(
            [self.tokenizer.build_sequence(words) for words in sentences]
        )
        states = output.last_hidden_state
        if states.device == "cuda":
            states = states.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
        pooled: list[Any] = []
        for tokens, words in zip(np.asarray(states), sentences, strict=True):
            lengths = np.array([1, *map(len, words), 1])
            ends = lengths.cumsum()
            sums = np.add.reduceat(tokens[: ends[-1]], ends - lengths)
            pooled.append(sums / lengths[:, None].astype(np.float32))
        return pooled


class Head:
    """The head's layers in `directory`, addressed by their tensor names."""

    def __init__(self, directory: Path) -> None:
        self.weights: dict[str, Any] = load_file(directory / "head.safetensors")

    def apply_linear(self, name: str, x: Array) -> Array:
        """Apply the linear layer `name` to `x`."""
        result: Array = x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]
        return result

    def apply_layer_norm(self, name: str, x: Array) -> Array:
        """Apply the normalization layer `name` to `x`."""
        x = x - x.mean(-1, keepdims=True)
        x = x / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-5)
        result: Array = x * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]
        return result

    def score_vocabulary(self, name: str, x: Array) -> Array:
        """Return the logits of the head `name` for `x`; the last class is any other word."""
        hidden = self.apply_layer_norm(
            f"{name}.layer_norm", gelu(self.apply_linear(f"{name}.dense", x))
        )
        logits = hidden @ self.weights["rows"].T + self.weights[f"{name}.bias"]
        return np.concatenate([logits, self.apply_linear(f"{name}.other", hidden)], -1)


def gelu(x: Array) -> Array:
    """The tanh approximation of GELU."""
    result: Array = 0.5 * x * (1 + np.tanh(0.7978846 * x * (1 + 0.044715 * x * x)))
    return result


def softmax(logits: Array) -> Array:
    """Normalize `logits` along their last axis."""
    scores: Array = np.exp(logits - logits.max(-1, keepdims=True))
    scores /= scores.sum(-1, keepdims=True)
    return scores
