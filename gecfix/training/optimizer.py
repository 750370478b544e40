"""A stage's optimizer: AdamW, or Muon for the backbone's matrices and AdamW for the rest."""

from itertools import islice
from typing import Any

from torch import nn
from torch.optim import AdamW, Muon, Optimizer

from gecfix.training.recipe import RunOptions, Stage


class CombinedOptimizer(Optimizer):
    """Presents several `optimizers` as one, for Trainer to schedule and save."""

    def __init__(self, *optimizers: Optimizer) -> None:
        super().__init__(
            [group for optimizer in optimizers for group in optimizer.param_groups], {}
        )
        self.optimizers = optimizers

    def step(self, closure: Any = None) -> Any:
        groups = iter(self.param_groups)
        for (
            optimizer
        ) in self.optimizers:  # loading a checkpoint replaces both the groups and the state
            optimizer.param_groups = list(islice(groups, len(optimizer.param_groups)))
            optimizer.state = self.state
            optimizer.step()


def build_optimizer(task: nn.Module, run: RunOptions, stage: Stage) -> Optimizer:
    """Return the optimizer of `stage` for the trainable parameters of `task`."""
    matrices, backbone, head = (list[nn.Parameter]() for _ in range(3))
    for name, tensor in task.named_parameters():
        if not tensor.requires_grad:
            continue
        is_matrix = tensor.ndim == 2 and "embed" not in name and "shared" not in name
        if name.startswith("head."):
            head.append(tensor)
        else:
            (matrices if is_matrix and run.optimizer == "muon" else backbone).append(tensor)
    rate, decay = stage.learning_rate, run.weight_decay
    groups: list[dict[str, Any]] = [
        {"params": backbone},
        {"params": head, "lr": stage.head_learning_rate or rate},
    ]
    adam = AdamW(groups, rate, betas=(0.9, run.adam_beta2), weight_decay=decay, fused=True)
    if not matrices:
        return adam
    return CombinedOptimizer(Muon(matrices, rate, decay, adjust_lr_fn="match_rms_adamw"), adam)
