"""Interoperable Layer Normalization (ILN), with channel exchange: equations 11 and 14."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_MOMENTUM = 0.05  # of the running mean in `exchanged`


class Iln(nn.Module):
    """Layer normalization with one scale and shift for each of two domains.

    Labelled text is the source domain. Serving has no target batch, so it uses the source branch
    with `exchanged`, the running mean of the values that the target domain supplied.

    Args:
        width: The number of channels, the paper's C.
        threshold: The paper's k. A channel whose scale is at most this is replaced.
    """

    exchanged: Tensor

    def __init__(self, width: int, threshold: float) -> None:
        super().__init__()
        self.threshold = threshold
        self.weight = nn.Parameter(torch.full([width], 0.5))
        self.bias = nn.Parameter(torch.zeros(width))
        self.target_weight = nn.Parameter(torch.full([width], 0.5))
        self.target_bias = nn.Parameter(torch.zeros(width))
        self.register_buffer("exchanged", torch.zeros(width))

    def forward(self, source: Tensor) -> Tensor:
        """Normalize `source` as serving does."""
        normalized = _normalize(source, self.weight, self.bias)
        return torch.where(self._is_live(self.weight), normalized, self.exchanged)

    def exchange_channels(self, source: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
        """Equation 14, in both directions, for `source` and `target` of shape (tokens, C)."""
        source = _normalize(source, self.weight, self.bias)
        target = _normalize(target, self.target_weight, self.target_bias)
        source_live, target_live = self._is_live(self.weight), self._is_live(self.target_weight)
        from_target = _average_other_channels(target, target_live)
        self.exchanged.lerp_(from_target.detach(), _MOMENTUM)
        return (
            torch.where(source_live, source, from_target),
            torch.where(target_live, target, _average_other_channels(source, source_live)),
        )

    def compute_penalty(self) -> Tensor:
        """Equation 11's sparsity term, before its weight."""
        return self.weight.abs().sum() + self.target_weight.abs().sum()

    def _is_live(self, scale: Tensor) -> Tensor:
        return scale.abs() > self.threshold


def _normalize(states: Tensor, scale: Tensor, shift: Tensor) -> Tensor:
    return functional.layer_norm(states.float(), scale.shape, scale, shift)


def _average_other_channels(states: Tensor, is_live: Tensor) -> Tensor:
    """For each channel: the sum of the batch means of the other live channels, divided by C."""
    means = states.mean(0) * is_live
    return (means.sum() - means) / len(means)
