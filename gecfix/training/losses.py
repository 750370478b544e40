"""InstructGEC's losses. Each takes log-probabilities of shape (target tokens, vocabulary)."""

import math

import torch
from torch import Tensor
from torch.nn import functional


def compute_prompt_loss(outputs: list[Tensor], targets: Tensor) -> Tensor:
    """Equation 4: the negative log-likelihood per token of `targets`, averaged over `outputs`."""
    return torch.stack([functional.nll_loss(output, targets) for output in outputs]).mean()


def compute_kl_divergence(p: Tensor, q: Tensor) -> Tensor:
    """KL(`p` || `q`) per token."""
    return (p.exp() * (p - q)).sum(-1).mean()


def compute_js_divergence(predicted: Tensor, gold: Tensor) -> Tensor:
    """Equations 5 and 6, between the outputs for the `predicted` and the `gold` prompt."""
    average = torch.logaddexp(predicted, gold) - math.log(2)
    return (compute_kl_divergence(predicted, average) + compute_kl_divergence(gold, average)) / 2


def compute_symmetric_kl_divergence(predicted: Tensor, gold: Tensor) -> Tensor:
    """Equation 8, between the outputs for the `predicted` and the `gold` prompt."""
    return (compute_kl_divergence(predicted, gold) + compute_kl_divergence(gold, predicted)) / 2


_DIVERGENCES = {"js": compute_js_divergence, "kl": compute_symmetric_kl_divergence}


def compute_total_loss(
    outputs: list[Tensor], targets: Tensor, divergence: str, divergence_weight: float
) -> Tensor:
    """Equation 7.

    Args:
        outputs: The output for the predicted and then the gold prompt, or for one prompt alone.
        targets: The target token ids.
        divergence: "js" or "kl".
        divergence_weight: The paper's λ.
    """
    loss = compute_prompt_loss(outputs, targets)
    if len(outputs) == 2 and divergence_weight:
        loss = loss + divergence_weight * _DIVERGENCES[divergence](*outputs)
    return loss
