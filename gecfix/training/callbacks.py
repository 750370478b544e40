"""Trainer callbacks: a stage's step and time limit, its learning rate, and progress output."""

import signal
import sys
import time
from datetime import timedelta
from typing import Any

import torch
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn
from transformers import TrainerCallback

from gecfix.training.recipe import Stage


class TerminationHandler:
    """Records SIGTERM, so that training can stop between two steps."""

    def __init__(self) -> None:
        self.requested = False

    def __enter__(self) -> TerminationHandler:
        self.previous = signal.signal(signal.SIGTERM, self._handle_signal)
        return self

    def __exit__(self, *_: object) -> None:
        signal.signal(signal.SIGTERM, self.previous)

    def _handle_signal(self, *_: object) -> None:
        self.requested = True


class TrainingLimitCallback(TrainerCallback):
    """Stops `stage` at its `steps` or `minutes`, or when `termination` was requested."""

    def __init__(
        self, stage: Stage, termination: TerminationHandler, elapsed_seconds: float
    ) -> None:
        self.stage, self.termination = stage, termination
        self.seconds, self.interrupted = elapsed_seconds, False
        self._started = time.monotonic() - elapsed_seconds

    def get_progress(self, step: int) -> float:
        """Return the completed share of the stage at `step`: the larger of steps and time."""
        steps, minutes = self.stage.steps, self.stage.minutes
        return max(step / steps if steps else 0, self.seconds / 60 / minutes if minutes else 0)

    def get_rate_factor(self, step: int) -> float:
        """Warm up, hold, then fall linearly to zero."""
        decay_factor = (1 - self.get_progress(step)) / self.stage.decay if self.stage.decay else 1
        return max(0, min(1, (step + 1) / (self.stage.warmup_steps + 1), decay_factor))

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        shared_state = torch.tensor([time.monotonic() - self._started, self.termination.requested])
        if torch.distributed.is_initialized():  # every rank must stop at the same step
            shared_state = shared_state.to(args.device)
            torch.distributed.all_reduce(shared_state, torch.distributed.ReduceOp.MAX)
        self.seconds = float(shared_state[0])
        state.stateful_callbacks["seconds"] = self.seconds
        if self.get_progress(state.global_step) >= 1:
            control.should_evaluate = control.should_save = control.should_training_stop = True
        elif shared_state[1]:
            self.interrupted = control.should_save = control.should_training_stop = True


class ProgressCallback(TrainerCallback):
    """Plain log lines with an ETA, under a progress bar if there is a terminal."""

    def __init__(self, name: str, limit: TrainingLimitCallback) -> None:
        self.name, self.limit = name, limit
        self.bar = Progress(
            TextColumn(name),
            BarColumn(),
            TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            disable=not sys.stderr.isatty(),
        )
        self.row = self.bar.add_task(name, total=1)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.bar.update(self.row, completed=self.limit.get_progress(state.global_step))

    def on_log(self, args: Any, state: Any, control: Any, **event: Any) -> None:
        metrics = [
            f"{name}={value:.4g}"
            for name, value in event["logs"].items()
            if name == "loss" or name.startswith("eval_")
        ]
        if metrics:
            progress = self.limit.get_progress(state.global_step)
            remaining = timedelta(
                seconds=round(self.limit.seconds * max(1 - progress, 0) / progress)
            )
            print(
                f"{self.name} step={state.global_step}",
                *metrics,
                f"eta={remaining}",
                file=sys.stderr,
            )
