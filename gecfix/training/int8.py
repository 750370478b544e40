"""Frozen linear layers in int8, forward and backward: faster than bf16 on CPUs with VNNI.

Rows are quantized as CTranslate2 quantizes them, so the adapter learns with the rounding that it
will be served with.
"""

from typing import Any

import torch
from torch import Tensor, nn


def _quantize_rows(rows: Tensor) -> tuple[Tensor, Tensor]:
    scale = rows.abs().amax(1, keepdim=True).clamp_min(1e-20) / 127
    return (rows * scale.reciprocal()).round().to(torch.int8), scale


class _Int8Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, rows: Tensor, columns: Tensor, scale: Tensor) -> Tensor:
        ctx.save_for_backward(rows, scale)
        rounded, input_scale = _quantize_rows(x.float())
        return torch._int_mm(rounded, columns) * input_scale * scale

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None, None]:
        rows, scale = ctx.saved_tensors
        rounded, input_scale = _quantize_rows(gradients[0] * scale)
        return torch._int_mm(rounded, rows) * input_scale, None, None, None


class Int8Linear(nn.Module):
    """A frozen linear layer with `weight` quantized by row."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.rows, scale = _quantize_rows(weight.detach().float())
        self.columns, self.scale = self.rows.t().contiguous(), scale.flatten().clone()
        self.offset = torch.zeros(len(weight)) if bias is None else bias.detach().float()

    def forward(self, x: Tensor) -> Tensor:
        flat = x.reshape(-1, x.shape[-1])
        product: Tensor = _Int8Product.apply(flat, self.rows, self.columns, self.scale)
        return (product + self.offset).bfloat16().view(*x.shape[:-1], -1)


def quantize_frozen(module: nn.Module) -> None:
    """Replace the frozen linear layers of `module`, and compile its blocks."""
    for name, child in module.named_children():
        if isinstance(child, nn.Linear) and not child.weight.requires_grad:
            setattr(module, name, Int8Linear(child.weight, child.bias))
        else:
            quantize_frozen(child)
    # Unfused, quantizing costs all that the faster product saves. Layers share their compilations:
    # one for each kind of layer, with and without padding and gradients.
    torch._dynamo.config.recompile_limit = 32
    for layer in module if isinstance(module, nn.ModuleList) else ():
        layer.compile(dynamic=True)
