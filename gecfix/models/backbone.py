"""A pretrained backbone's files and weights, read without torch."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from gecfix.edits.subwords import SubwordTokenizer
from gecfix.errors import GecfixError
from gecfix.models.download import download_file
from gecfix.models.store import is_local_backbone

Array = NDArray[np.float32]
WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"

# BERT, RoBERTa and BART checkpoints use different names for the same tensors.
_RENAMES = (
    (r"^(?:bert|roberta|model)\.", ""),
    (r"\.gamma$", ".weight"),
    (r"\.beta$", ".bias"),
    (r"^cls\.predictions\.(?:transform\.)?", "lm_head."),
    (r"^lm_head\.LayerNorm", "lm_head.layer_norm"),
)


class Backbone:
    """A pretrained model whose files are downloaded on first access.

    Indexing by a normalized tensor name gives a float32 array.

    Args:
        name: A directory, or a Hugging Face repository.
        revision: The repository's commit, branch or tag, or None for the default branch.
    """

    def __init__(self, name: str, revision: str | None) -> None:
        self.name, self.revision = name, revision
        self._is_local = is_local_backbone(name, revision)

    def find(self, filename: str) -> Path | None:
        """Return the local path of `filename`, or None if the backbone has no such file."""
        if not self._is_local:
            return download_file(self.name, filename, self.revision)
        path = Path(self.name, filename)
        return path if path.is_file() else None

    def file(self, filename: str) -> Path:
        """Return the local path of `filename`. Raise `GecfixError` if there is no such file."""
        path = self.find(filename)
        if path is None:
            raise GecfixError(f"the backbone {self.name} has no {filename}")
        return path

    @cached_property
    def config(self) -> dict[str, Any]:
        """The contents of `config.json`."""
        path = self.file("config.json")
        try:
            return dict(json.loads(path.read_bytes()))
        except (ValueError, TypeError) as error:
            raise GecfixError(f"{path} is damaged: {error}") from error

    @property
    def commit(self) -> str | None:
        """The commit that `revision` resolved to, or None for a directory."""
        return None if self._is_local else self.file("config.json").parent.name

    @cached_property
    def _weights(self) -> Any:
        path = self.file("model.safetensors")
        try:
            return safe_open(path, "numpy")
        except SafetensorError as error:
            raise GecfixError(f"{path} is damaged: {error}") from error

    @cached_property
    def _stored_names(self) -> dict[str, str]:
        names = {}
        for stored in self._weights.keys():  # noqa: SIM118 - not a dict
            name = stored
            for pattern, replacement in _RENAMES:
                name = re.sub(pattern, replacement, name)
            names[name] = stored
        return names

    def __contains__(self, name: str) -> bool:
        return name in self._stored_names

    def __getitem__(self, name: str) -> Array:
        return np.asarray(self._weights.get_tensor(self._stored_names[name]), np.float32)


def build_vocabulary_rows(
    table: Array, subwords: SubwordTokenizer, guesses: Sequence[str]
) -> Array:
    """Return one row for each word: the mean of its subword tokens' rows.

    Args:
        table: An array indexed by token id, such as the word embeddings.
        subwords: The backbone's tokenizer.
        guesses: The words of the tagger's output vocabulary.
    """
    return np.stack(
        [table[list(subwords.encode_vocabulary_word(word))].mean(0) for word in guesses]
    )
