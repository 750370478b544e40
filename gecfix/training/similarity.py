"""A learned bonus for characters that sound or look like the written one."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from pathlib import Path

import torch
from torch import Tensor, nn

from gecfix.languages.zh.noise.resources import (
    FREQUENT_CHARACTER_COUNT,
    get_final_variants,
    get_fuzzy_pinyin,
    get_pinyin,
    get_readings,
    read_confusable_characters,
    read_similar_shapes,
)

_MAX_SIMILAR_SHAPES = 12


class Similarity(IntEnum):
    """The numbers are stored with a model's weights, so they never change."""

    NONE = 0
    NEAR_SOUND = 1
    SHAPE = 2
    SAME_SOUND = 3
    IDENTICAL = 4
    CONFUSABLE = 5
    SIMILAR_FINAL = 6


def build_similarity_table(vocabulary: Sequence[str], confusion_directory: Path | None) -> Tensor:
    """Return the `Similarity` of each pair in `vocabulary`; the last index is any other word."""
    size, ids = len(vocabulary), {word: index for index, word in enumerate(vocabulary)}
    kinds = torch.zeros(size + 1, size + 1, dtype=torch.uint8)

    def share_key(get_keys: Callable[[str], Sequence[str]]) -> Tensor:
        keys: dict[str, int] = {}
        entries = [
            (ids[w], keys.setdefault(key, len(keys))) for w in vocabulary for key in get_keys(w)
        ]
        incidence = torch.zeros(size + 1, len(keys))
        incidence[tuple(torch.tensor(entries).T)] = 1
        return incidence @ incidence.T > 0

    frequent = slice(min(FREQUENT_CHARACTER_COUNT, size))  # the vocabulary is in order of frequency
    kinds[frequent, frequent][share_key(get_final_variants)[frequent, frequent]] = (
        Similarity.SIMILAR_FINAL
    )
    kinds[share_key(lambda word: [get_fuzzy_pinyin(word)]) | share_key(get_readings)] = (
        Similarity.NEAR_SOUND
    )
    for word, others in read_similar_shapes(confusion_directory).items():
        if word in ids:
            kinds[
                ids[word], [ids[other] for other in others if other in ids][:_MAX_SIMILAR_SHAPES]
            ] = Similarity.SHAPE
    kinds[share_key(lambda word: [get_pinyin(word)])] = Similarity.SAME_SOUND
    for word, others in read_confusable_characters(confusion_directory).items():
        if word in ids:
            kinds[ids[word], [ids[other] for other in others if other in ids]] = (
                Similarity.CONFUSABLE
            )
    return kinds.fill_diagonal_(Similarity.IDENTICAL)


class SimilarityBonus(nn.Module):
    """A learned logit bonus for each `Similarity` in the table `kinds`."""

    kinds: Tensor

    def __init__(self, kinds: Tensor) -> None:
        super().__init__()
        self.register_buffer("kinds", kinds, persistent=False)
        self.register_buffer("pairs", kinds.nonzero().to(torch.int16).contiguous())
        self.register_buffer("pair_kinds", kinds[kinds > Similarity.NONE])
        self.bonus = nn.Parameter(torch.tensor([0.0, 3.5, 4.0, 5.0, 2.0, 6.0, 2.2]))

    def forward(self, source_ids: Tensor) -> Tensor:
        kinds = self.kinds[source_ids]
        # Indexing would send millions of gradients to seven addresses, one at a time on a GPU.
        return torch.stack([bonus * (kinds == kind) for kind, bonus in enumerate(self.bonus)]).sum(
            0
        )
