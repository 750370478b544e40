"""Run a recipe's stages on transformers' Trainer, resuming where an earlier run stopped."""

import gc
import json
import os
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from transformers import EarlyStoppingCallback, PrinterCallback, Trainer, TrainingArguments

from gecfix.errors import GecfixError
from gecfix.training.callbacks import ProgressCallback, TerminationHandler, TrainingLimitCallback
from gecfix.training.corpus import Pair
from gecfix.training.optimizer import build_optimizer
from gecfix.training.stream import PairStreams
from gecfix.training.task import Task

_POOL_PAIRS_PER_BATCH_TOKEN = 3  # pairs are sorted by length in pools of about sixty batches
_MAX_POOL_PAIRS = 6000  # bounds the delay before the first step
_PREFETCHED_BATCHES = 32  # per worker; a pool's batches arrive together
_UNLIMITED_STEPS = 10**9


class TrainingInterrupted(Exception):
    """The process received SIGTERM, and saved a checkpoint."""


class StageDataset(torch.utils.data.IterableDataset[Any]):
    """The collated examples of `trainer`'s stage, sharded by rank and worker."""

    def __init__(self, trainer: StageTrainer) -> None:
        self.trainer = trainer

    def __iter__(self) -> Iterator[Any]:
        trainer = self.trainer
        recipe = trainer.task.recipe
        rank, rank_count = trainer.args.process_index, trainer.args.world_size
        if worker := torch.utils.data.get_worker_info():
            os.setpgrp()  # a SIGTERM for the whole job must leave time for a checkpoint
            rank, rank_count = (
                rank * worker.num_workers + worker.id,
                rank_count * worker.num_workers,
            )
        # The step is part of the seed, so a resumed run draws new text instead of replaying.
        rng = Random(f"{recipe.seed} {trainer.stage_index} {trainer.state.global_step} {rank}")
        pairs = self.stream_pairs(rng, rank, rank_count)
        pool_size = min(_POOL_PAIRS_PER_BATCH_TOKEN * recipe.run.batch_tokens, _MAX_POOL_PAIRS)
        while True:
            groups = list(trainer.task.collate_pairs(list(islice(pairs, pool_size)), rng))
            if not groups:
                raise GecfixError("the data gives no usable examples; are the sentences too long?")
            yield from groups

    def stream_pairs(self, rng: Random, rank: int, rank_count: int) -> Iterator[Pair]:
        """Yield the stage's pairs for one `rank` of `rank_count`."""
        stage = self.trainer.stage
        return self.trainer.streams.stream_training_pairs(
            stage.data or self.trainer.task.recipe.data, rng, rank, rank_count, stage.errors_only
        )


def _convert_to_numpy(collated: Any) -> Any:
    """Each tensor from a worker would hold a file descriptor while it is prefetched."""
    return {k: v.numpy() for k, v in collated.items()} if isinstance(collated, dict) else collated


class StageDataLoader(torch.utils.data.DataLoader[Any]):
    """Collates in the workers, and calls `Task.finish_batch` in the main process."""

    def __init__(self, trainer: StageTrainer) -> None:
        worker_count = trainer.task.recipe.run.workers
        super().__init__(
            StageDataset(trainer),
            batch_size=None,
            collate_fn=_convert_to_numpy,
            num_workers=worker_count,
            prefetch_factor=_PREFETCHED_BATCHES if worker_count else None,
            multiprocessing_context="fork" if worker_count else None,
        )
        self.trainer = trainer

    def __iter__(self) -> Any:
        gc.freeze()  # collections would traverse the noise tables, and copy them in each worker
        task, stage = self.trainer.task, self.trainer.stage
        return (task.finish_batch(collated, stage) for collated in super().__iter__())


class StageTrainer(Trainer):
    """Trains `task` for the stage at `stage_index`, on the pairs from `streams`."""

    def __init__(
        self,
        task: Task[Any],
        streams: PairStreams,
        stage_index: int,
        termination: TerminationHandler,
    ) -> None:
        recipe, run = task.recipe, task.recipe.run
        self.task, self.streams, self.stage_index = task, streams, stage_index
        self.stage = recipe.stages[stage_index]
        self.directory = Path(recipe.output, "checkpoints", f"stage-{stage_index}")
        self.checkpoint, seconds = _find_last_checkpoint(self.directory)
        self.limit = TrainingLimitCallback(self.stage, termination, seconds)
        task.freeze_backbone(self.stage.frozen_encoder)
        optimizer = build_optimizer(task, run, self.stage)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda n: self.limit.get_rate_factor(n)
        )
        pairs = streams.sample_validation_pairs(self.stage.data or recipe.data)
        groups = task.eval().collate_pairs(pairs, Random(0))
        self.validation = [task.finish_batch(group, self.stage) for group in groups]
        task.train()
        arguments = TrainingArguments(
            output_dir=str(self.directory),
            max_steps=self.stage.steps or _UNLIMITED_STEPS,
            gradient_accumulation_steps=run.accumulation_steps,
            bf16=task.precision != "fp32",
            use_cpu=not torch.cuda.is_available(),
            seed=recipe.seed,
            logging_steps=min(50, run.validate_every),
            eval_strategy="steps",
            eval_steps=run.validate_every,
            save_steps=run.validate_every,
            save_total_limit=2,
            load_best_model_at_end=bool(run.patience),
            metric_for_best_model="loss",
            ignore_data_skip=True,
            restore_callback_states_from_checkpoint=False,
            ddp_find_unused_parameters=False,
            ddp_broadcast_buffers=False,  # they are equal already, and NCCL cannot send int16
            logging_nan_inf_filter=False,  # it synchronizes with the GPU at every step
            disable_tqdm=True,
            report_to="none",
        )
        # Without torchrun, use one GPU: DataParallel would split prompts from their targets.
        arguments._n_gpu = min(arguments.n_gpu, 1)
        super().__init__(
            task,
            arguments,
            train_dataset=StageDataset(self),
            eval_dataset=StageDataset(self),
            optimizers=(optimizer, schedule),
            callbacks=[
                self.limit,
                *([EarlyStoppingCallback(run.patience)] if run.patience else []),
            ],
        )
        self.model_accepts_loss_kwargs = False
        self.remove_callback(PrinterCallback)

    def get_train_dataloader(self) -> Any:
        # Unusable data fails here, because an error in a worker would show its traceback.
        next(StageDataset(self).stream_pairs(Random(0), 0, 1))
        return StageDataLoader(self)

    def evaluate(self, *_: Any, **__: Any) -> dict[str, float]:
        """Every rank scores the same few batches, so all agree without exchanging anything."""
        self.task.eval()
        with torch.no_grad(), self.accelerator.autocast(), torch.compiler.set_stance("force_eager"):
            results = [self.task(**self._prepare_inputs(batch)) for batch in self.validation]
        self.task.train()
        correct_count, predicted_count, expected_count = sum(
            (r["counts"].cpu() for r in results), torch.zeros(3)
        ).tolist()
        metrics = {
            "eval_loss": sum(float(result["loss"]) for result in results) / max(len(results), 1),
            f"eval_{self.task.metric}": 200
            * correct_count
            / max(predicted_count + expected_count, 1),
        }
        self.log(dict(metrics))
        self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def run_stage(self) -> None:
        """Train, resume, or load the result of a finished stage."""
        result = self.directory / "result.safetensors"
        if result.exists():
            self.task.load_state_dict(load_file(result))
            return
        progress = ProgressCallback(
            f"stage {self.stage_index + 1}/{len(self.task.recipe.stages)}", self.limit
        )
        if self.is_world_process_zero():
            self.add_callback(progress)
            if self.checkpoint:
                print(f"resuming from {self.checkpoint}", file=sys.stderr)
        with progress.bar:
            self.train(resume_from_checkpoint=self.checkpoint)
        if self.limit.interrupted:
            raise TrainingInterrupted
        if self.is_world_process_zero():
            save_file(self.task.state_dict(), result.with_suffix(".new"))
            result.with_suffix(".new").replace(result)


def _find_last_checkpoint(directory: Path) -> tuple[str | None, float]:
    """Return the newest complete checkpoint in `directory`, and its elapsed seconds."""
    for path in sorted(directory.glob("checkpoint-*"), key=lambda p: -int(p.name.split("-")[1])):
        try:
            state = json.loads((path / "trainer_state.json").read_bytes())
        except OSError, ValueError:
            continue
        return str(path), state["stateful_callbacks"]["seconds"]
    return None, 0.0
