"""Layers that the English and Chinese taggers share."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from gecfix.edits.subwords import SubwordTokenizer, TokenIds
from gecfix.models.backbone import WORD_EMBEDDINGS, Backbone, build_vocabulary_rows
from gecfix.training.task import IGNORED, Batch, pad_rows


class VocabularyHead(nn.Module):
    """The `pretrained` masked-LM head over `vocabulary`. The last class is any other word."""

    rows: Tensor

    def __init__(
        self,
        pretrained: Backbone,
        tokenizer: SubwordTokenizer,
        vocabulary: Sequence[str],
        logit_scale: float = 1.0,
    ) -> None:
        super().__init__()
        rows = torch.from_numpy(
            build_vocabulary_rows(pretrained[WORD_EMBEDDINGS], tokenizer, vocabulary)
        )
        width = rows.shape[1]
        self.register_buffer("rows", rows, persistent=False)
        self.dense, self.layer_norm = nn.Linear(width, width), nn.LayerNorm(width)
        self.bias = nn.Parameter(torch.zeros(len(vocabulary)))
        self.other = nn.Linear(width, 1)
        nn.init.zeros_(self.other.weight)
        if "lm_head.dense.weight" in pretrained:
            for name, parameter in self.named_parameters():
                if name.startswith(("dense", "layer_norm")):
                    parameter.data = torch.tensor(pretrained[f"lm_head.{name}"])
            self.layer_norm.weight.data *= logit_scale
            self.bias.data = torch.from_numpy(
                build_vocabulary_rows(pretrained["lm_head.bias"], tokenizer, vocabulary)
            )

    def forward(self, states: Tensor) -> Tensor:
        hidden = self.layer_norm(functional.gelu(self.dense(states)).float())
        logits = (hidden @ self.rows.T).float() + self.bias
        return torch.cat([logits, self.other(hidden).float()], -1)


def build_classifier(width: int, class_count: int, edit_bias: float = -4.0) -> nn.Linear:
    """Return a linear layer that initially predicts class 0; the others start at `edit_bias`."""
    layer = nn.Linear(width, class_count)
    layer.weight.data *= 0.1
    layer.bias.data[1:] = edit_bias
    return layer


def build_word_inputs(
    sentences: Sequence[Sequence[TokenIds]], tokenizer: SubwordTokenizer
) -> Batch:
    """Return token ids and their positions: 0 at the start, n in word n, n + 1 at the end."""
    positions = [
        [0, *(position for position, word in enumerate(words, 1) for _ in word), len(words) + 1]
        for words in sentences
    ]
    return {
        "ids": pad_rows([tokenizer.build_sequence(words) for words in sentences], tokenizer.pad),
        "positions": pad_rows(positions, -1),
    }


def pool_words(states: Tensor, positions: Tensor) -> Tensor:
    """Average the token `states` that have the same value in `positions`."""
    members = (
        positions[:, None, :]
        == torch.arange(int(positions.max()) + 1, device=positions.device)[:, None]
    )
    return (members / members.sum(-1, keepdim=True).clamp_min(1)).to(states.dtype) @ states


def sum_cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    """Return the summed cross-entropy of `logits` for the `labels` that are not ignored."""
    return functional.cross_entropy(
        logits.float().flatten(0, -2), labels.flatten(), reduction="sum"
    )


def count_changes(logits: Tensor, labels: Tensor) -> Tensor:
    """Count the correct, predicted and expected `labels` other than class 0, "no change"."""
    predicted = logits.argmax(-1).masked_fill(labels == IGNORED, 0)
    is_change = labels > 0
    return torch.stack(
        [((predicted == labels) & is_change).sum(), (predicted > 0).sum(), is_change.sum()]
    )
