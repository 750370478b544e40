"""What the three trainable models share: a backbone with LoRA, batching, and saving."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

import msgspec
import numpy as np
import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from gecfix.edits.subwords import SubwordTokenizer
from gecfix.errors import GecfixError
from gecfix.files.writing import compute_file_digest
from gecfix.models.backbone import Backbone
from gecfix.models.manifest import Component, ComponentConfig, Manifest
from gecfix.training.corpus import Pair
from gecfix.training.int8 import quantize_frozen
from gecfix.training.recipe import Recipe, Stage

Batch = dict[str, Tensor]
IGNORED = -100  # a label that adds no loss
_LAYER_NUMBER = re.compile(r"encoder\.layers?\.(\d+)\.")


def choose_precision(requested: str) -> str:
    """Resolve the `requested` value of `run.precision` for this machine."""
    if torch.cuda.is_available() and requested in ("auto", "int8"):
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp32"
    if requested != "auto":
        return requested
    # Without these instructions bf16 is emulated, and slower than fp32.
    return "bf16" if torch.cpu._is_avx512_bf16_supported() else "fp32"


def pad_rows(rows: Sequence[Sequence[int]], value: int) -> Tensor:
    """Return `rows` as a matrix, padded on the right with `value`."""
    width = max(map(len, rows))
    return torch.from_numpy(np.array([[*row, *[value] * (width - len(row))] for row in rows]))


class Task[Example](nn.Module):
    """`forward` returns a batch's `loss`, and `counts` of correct, predicted and expected labels.

    Args:
        recipe: The training recipe.
        initial_component: The trained network to continue, if any.
    """

    role: str
    metric: str
    architectures: tuple[str, ...]

    def __init__(self, recipe: Recipe, initial_component: Component | None) -> None:
        super().__init__()
        self.recipe, self.initial_component = recipe, initial_component
        self.precision = choose_precision(recipe.run.precision)
        if initial_component:
            self.component_config = ComponentConfig(
                **{
                    key: getattr(initial_component.config, key)
                    for key in ComponentConfig.__struct_fields__
                }
            )
        else:
            name, revision = recipe.model.backbone, recipe.model.revision
            self.component_config = ComponentConfig(
                backbone=str(Path(name).resolve()) if Path(name).is_dir() else name,
                revision=Backbone(name, revision).commit,
                lora_rank=recipe.model.lora_rank,
            )
        self.pretrained = Backbone(self.component_config.backbone, self.component_config.revision)
        config = self.pretrained.config
        if config.get("model_type") not in self.architectures:
            names = ", ".join(self.architectures)
            raise GecfixError(
                f"{self.pretrained.name} cannot be a {self.role}; that takes: {names}"
            )
        self.max_tokens = config["max_position_embeddings"] - 2
        self.tokenizer = self._load_tokenizer()
        self.saved_weights = load_file(initial_component.weights) if initial_component else {}
        self.backbone = self.load_backbone(tuned=True)

    def build_examples(self, pairs: Sequence[Pair], rng: Random) -> list[Example]:
        """Tokenize and label `pairs`. Runs in a data loader worker."""
        raise NotImplementedError

    def count_tokens(self, example: Example) -> int:
        """Return the number of tokens that `example` adds to a batch."""
        raise NotImplementedError

    def collate_examples(self, examples: list[Example], rng: Random) -> Any:
        """Combine `examples` into the input of `finish_batch`. Runs in a data loader worker."""
        raise NotImplementedError

    def finish_batch(self, collated: Any, stage: Stage) -> Batch:
        """Do the part of batching that needs the training device. Runs in the main process."""
        return {name: torch.as_tensor(values) for name, values in collated.items()}

    def build_manifest(self, directory: Path) -> Manifest:
        """Describe the model whose weights were just saved in `directory`."""
        raise NotImplementedError

    def collate_pairs(self, pairs: Sequence[Pair], rng: Random) -> Iterator[Any]:
        """Yield `pairs` in shuffled groups of similar length, which minimizes padding."""
        groups: list[list[Example]] = [[]]
        for example in sorted(self.build_examples(pairs, rng), key=self.count_tokens):
            token_count = self.count_tokens(example)
            if token_count > self.max_tokens:
                continue
            if (len(groups[-1]) + 1) * token_count > self.recipe.run.batch_tokens:
                groups.append([])
            groups[-1].append(example)
        rng.shuffle(groups)
        return (self.collate_examples(group, rng) for group in groups if group)

    def _load_tokenizer(self) -> SubwordTokenizer:
        if path := self.pretrained.find("tokenizer.json"):
            return SubwordTokenizer(path)
        tokenizer = AutoTokenizer.from_pretrained(
            self.pretrained.name, revision=self.pretrained.revision
        )
        with tempfile.TemporaryDirectory() as directory:
            tokenizer.save_pretrained(directory)
            return SubwordTokenizer(Path(directory, "tokenizer.json"))

    def load_backbone(self, tuned: bool) -> Any:
        """Load the backbone: trainable if `tuned`, and otherwise frozen."""
        name, revision, rank = (
            self.pretrained.name,
            self.pretrained.revision,
            self.component_config.lora_rank,
        )
        config = AutoConfig.from_pretrained(name, revision=revision)
        for key, value in config.to_dict().items():
            if "dropout" in key and isinstance(value, float):
                setattr(config, key, self.recipe.model.dropout if tuned else 0.0)
        use_bfloat16 = self.precision != "fp32" and (rank or not tuned)
        self.pretrained.file(
            "model.safetensors"
        )  # serving reads no other format, so fail before training
        backbone = AutoModel.from_pretrained(
            name,
            revision=revision,
            config=config,
            dtype=torch.bfloat16 if use_bfloat16 else torch.float32,
            attn_implementation="sdpa" if torch.cuda.is_available() else "eager",
            **({} if config.is_encoder_decoder else {"add_pooling_layer": False}),
        )
        if not tuned:
            backbone.requires_grad_(False)
        elif rank:
            self._add_lora(backbone)
        else:  # a tagger scores its vocabulary against the embeddings, which therefore stay fixed
            for name, parameter in backbone.named_parameters():
                parameter.requires_grad_(
                    self._is_tuned(name) and not name.startswith("embeddings.")
                )
        if self.precision == "int8":
            quantize_frozen(backbone)
        return backbone

    def _is_tuned(self, name: str) -> bool:
        layer = _LAYER_NUMBER.match(name)
        is_in_initial_weights = any(
            key.startswith(f"backbone.{name}") for key in self.saved_weights
        )
        return (
            is_in_initial_weights or not layer or int(layer[1]) >= self.recipe.model.frozen_layers
        )

    def _add_lora(self, backbone: Any) -> None:
        layers = [
            name
            for name, module in backbone.named_modules()
            if isinstance(module, nn.Linear) and self._is_tuned(name)
        ]
        rank = self.component_config.lora_rank
        config = LoraConfig(
            r=rank, lora_alpha=int(rank * self.component_config.lora_scale), target_modules=layers
        )
        inject_adapter_in_model(config, backbone)
        for name in layers:
            layer = backbone.get_submodule(name)
            layer.lora_A.float()
            layer.lora_B.float()
            layer.cast_input_dtype_enabled = False  # autocast does it, without a copy in fp32

    def finish_building(self) -> None:
        """Record which tensors are trained, and load them from the initial component."""
        self.trained_names = {
            name for name, tensor in self.named_parameters() if tensor.requires_grad
        }
        self.trained_names |= {name for name in super().state_dict() if name.startswith("head.")}
        self.load_state_dict(self.saved_weights)

    def state_dict(self, *args: Any, **options: Any) -> Any:
        """Checkpoints leave out the frozen backbone."""
        state = super().state_dict(*args, **options)
        return {name: tensor for name, tensor in state.items() if name in self.trained_names}

    def load_state_dict(self, state_dict: Mapping[str, Any], *_: Any, **__: Any) -> Any:
        result = super().load_state_dict(state_dict, strict=False)
        result.missing_keys.clear()
        return result

    def freeze_backbone(self, frozen: bool) -> None:
        """Set whether the backbone's trained tensors are `frozen`."""
        for name, parameter in self.backbone.named_parameters():
            parameter.requires_grad_(not frozen and f"backbone.{name}" in self.trained_names)

    def save(self, directory: Path, command: str) -> None:
        """Write the weights and the manifest into `directory`, recording `command`."""
        component = Component(directory, self.role, self.component_config)
        state = {
            name: (tensor.half() if tensor.is_floating_point() else tensor).cpu()
            for name, tensor in self.state_dict().items()
        }
        save_file(state, component.weights)
        component.weights.chmod(directory.stat().st_mode & 0o666)
        self.component_config.sha256 = compute_file_digest(component.weights)
        if not self.pretrained.find("tokenizer.json"):
            self.tokenizer.tokenizer.save(str(component.tokenizer))
        manifest = self.build_manifest(directory)
        manifest.recipes.append({"command": command, **self.recipe.build_record()})
        manifest.licence = self.recipe.licence
        manifest.credits = list(dict.fromkeys(manifest.credits + self.recipe.credits))
        manifest.write(directory)

    @property
    def component_fields(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self.component_config)


def copy_component(component: Component, directory: Path) -> None:
    """Copy the files of `component` into `directory`."""
    for path in (component.weights, component.tokenizer):
        if path.exists():
            shutil.copyfile(path, directory / path.name)
