"""One training run, from a checked recipe to a model directory."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import torch
import transformers
from accelerate import PartialState

from gecfix.errors import GecfixError
from gecfix.models.manifest import MANIFEST
from gecfix.training.callbacks import TerminationHandler
from gecfix.training.recipe import Recipe
from gecfix.training.stages import StageTrainer
from gecfix.training.stream import PairStreams
from gecfix.training.tagger import TaggerTask
from gecfix.training.task import Task


def train(command: str, recipe: Recipe) -> None:
    """Run `recipe` for the `train` `command`.

    Raises:
        TrainingInterrupted: After SIGTERM. The same call then resumes.
    """
    output = Path(recipe.output)
    if (output / MANIFEST).exists():
        raise GecfixError(f"{output} already holds a model; remove it, or choose another `output`")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    transformers.set_seed(recipe.seed)
    if recipe.run.threads:
        torch.set_num_threads(recipe.run.threads)
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for each shape, and batches vary
    distributed_state = PartialState(cpu=not torch.cuda.is_available())
    with TerminationHandler() as termination:
        streams = PairStreams(recipe)
        if recipe.noise:
            _ = streams.corrupter  # names an unknown kind of noise before anything is downloaded
        task = _build_task(command, recipe, streams)
        with distributed_state.main_process_first():
            _check_checkpoints(output / "checkpoints", command, recipe)
        for stage_index in range(len(recipe.stages)):
            StageTrainer(task, streams, stage_index, termination).run_stage()
    distributed_state.wait_for_everyone()
    if distributed_state.is_main_process:
        task.save(output, command)
        shutil.rmtree(output / "checkpoints")
        print(f"saved {output}; use it with --model {output}", file=sys.stderr)


def _build_task(command: str, recipe: Recipe, streams: PairStreams) -> Task[Any]:
    if command == "instructgec":
        from gecfix.training.instructgec import InstructGecTask

        return InstructGecTask(recipe)
    if command == "iln-tagger":
        from gecfix.training.iln_tagger import IlnTask

        return IlnTask(recipe, streams.vocabulary_counts)
    return TaggerTask(recipe, streams.vocabulary_counts)


def _check_checkpoints(checkpoints: Path, command: str, recipe: Recipe) -> None:
    """Refuse the checkpoints of a different model. Budgets and data may change between runs."""
    record = recipe.build_record()
    identity = {"command": command} | {
        key: record[key] for key in ("init", "model", "tagger", "iln")
    }
    path = checkpoints / "shape.json"
    if not path.exists():
        checkpoints.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(identity))
    elif json.loads(path.read_text()) != identity:
        raise GecfixError(f"{checkpoints} is from a different model; remove it to start again")
