"""A training run's TOML recipe, checked before any work starts."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from gecfix.errors import GecfixError
from gecfix.files.toml import read_toml
from gecfix.languages.noise.corrupter import Noise, Probability
from gecfix.models.manifest import Model, Residual, TaggerConfig
from gecfix.schema import convert, format_unknown_name
from gecfix.settings import LanguageCode

Count = Annotated[int, Meta(ge=0)]
PositiveInt = Annotated[int, Meta(gt=0)]
PositiveFloat = Annotated[float, Meta(gt=0)]
Weight = Annotated[float, Meta(ge=0)]
Prompts = Literal["both", "gold", "predicted", "union"]


class Source(Struct, frozen=True):
    """A data file, and how it is sampled. docs/training.md describes each key of these tables."""

    path: str
    weight: PositiveFloat = 1.0
    noise: str | None = None  # a `[noise.NAME]` table; without one, the file holds pairs
    matching: str = ""  # a regular expression that the corrected text must contain
    precorrect: Probability = 0.0  # for pairs: the probability that each error is removed first


class Stage(Struct):
    """One `[[stages]]` table."""

    data: list[Source] = []  # default: the recipe's
    steps: PositiveInt | None = None
    minutes: PositiveFloat | None = None
    learning_rate: PositiveFloat = 4e-4
    head_learning_rate: PositiveFloat | None = None
    warmup_steps: Count = 50
    decay: Probability = 0.6  # the final share of the stage, over which the rate falls to zero
    frozen_encoder: bool = False  # the ILN paper's cold start
    errors_only: bool = False
    prompts: Prompts | None = None  # default: that of `[instructgec]`


class ModelOptions(Struct):
    """The `[model]` table."""

    backbone: str = ""
    revision: str | None = None
    lora_rank: Count = 16  # 0 fine-tunes every weight
    frozen_layers: Count = 0
    dropout: Probability = 0.0


class RunOptions(Struct):
    """The `[run]` table."""

    batch_tokens: PositiveInt = 512
    accumulation_steps: PositiveInt = field(default=1, name="accumulate")
    max_sentence_words: PositiveInt = field(default=64, name="longest_sentence")
    optimizer: Literal["adamw", "muon"] = "adamw"
    weight_decay: Weight = 0.0
    adam_beta2: Annotated[float, Meta(ge=0, lt=1)] = 0.98
    precision: Literal["auto", "fp32", "bf16", "int8"] = "auto"
    threads: Count = 0
    workers: Count = 0  # data loader processes
    validation: list[Source] = []  # default: the held-out lines of each stage's data
    validation_examples: PositiveInt = 400
    validate_every: PositiveInt = 500
    holdout_interval: Annotated[int, Meta(ge=2)] = 100  # every nth line is not trained on
    patience: Count = 0  # early stopping, in validations without a lower loss; 0 disables it


class TaggerOptions(Struct):
    """The `[tagger]` table. The thresholds default to those of the initial model."""

    head: Literal["edit", "plain"] = "edit"
    vocabulary_size: PositiveInt = field(default=5000, name="guesses")
    flag_threshold: Probability | None = None
    sentence_threshold: Probability | None = None

    def apply_thresholds(self, config: TaggerConfig) -> None:
        """Overwrite the thresholds in `config` with those that the recipe sets."""
        config.flag_threshold = self.flag_threshold or config.flag_threshold
        if self.sentence_threshold is not None:
            config.sentence_threshold = self.sentence_threshold


class InstructGecOptions(Struct):
    """The `[instructgec]` table."""

    tagger: str = ""
    layout: Literal["prefix", "inline", "none"] = "prefix"
    markers: dict[Literal["keep", "delete", "replace", "add", "mask"], str] = {}
    prompts: Prompts = "both"
    mask_rate: Probability = 0.2
    divergence: Literal["js", "kl"] = "js"
    divergence_weight: Weight = 1.0
    flagged_only: bool = False
    lead: Count | None = None  # default: that of the initial model, or 0


class IlnOptions(Struct):
    """The `[iln]` table."""

    residual: Residual = "none"
    normalization: bool = False
    sparsity: Weight = 1e-4
    threshold: Weight = 0.02
    target_text: list[str] = []
    augmentations: list[Literal["stepwise", "single-gap"]] = []
    mask_rate: Probability = 0.0
    rounds: PositiveInt = 4


class ScorerSource(Struct, frozen=True):
    """A file whose held-out lines `gecfix calibrate --config` fits the scorer on."""

    path: str
    max_lines: PositiveInt = 1000
    clean: bool = False  # the file holds correct sentences, not pairs


class Recipe(Struct, kw_only=True):
    """The top-level keys."""

    language: LanguageCode
    output: str
    data_dir: str = "."
    seed: int = 0
    init: str | None = None
    licence: str = ""
    credits: list[str] = []
    confusions: str | None = None
    learn_from: list[str] = []
    data: list[Source] = []
    scorer_data: list[ScorerSource] = []
    noise: dict[str, Noise] = {}
    model: ModelOptions = field(default_factory=ModelOptions)
    run: RunOptions = field(default_factory=RunOptions)
    tagger: TaggerOptions = field(default_factory=TaggerOptions)
    instructgec: InstructGecOptions = field(default_factory=InstructGecOptions)
    iln: IlnOptions = field(default_factory=IlnOptions)
    stages: Annotated[list[Stage], Meta(min_length=1)]

    def resolve_path(self, name: str) -> Path:
        """Return the path of the data file `name`."""
        return Path(self.data_dir, name)

    @property
    def sources(self) -> list[Source]:
        return [source for stage in self.stages for source in stage.data or self.data]

    def build_record(self) -> dict[str, Any]:
        """Return the recipe as a manifest stores it, without machine-specific directories."""
        data: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        data["init"] = self.init and Path(self.init).name
        data["instructgec"]["tagger"] = Path(self.instructgec.tagger).name
        data["output"] = Path(self.output).name
        return {key: data[key] for key in data if key not in ("data_dir", "credits", "licence")}


def is_held_out(recipe: Recipe, line_index: int) -> bool:
    """Return whether training with `recipe` skips the line of a data file at `line_index`."""
    return line_index % recipe.run.holdout_interval == 0 and not recipe.run.validation


def read_recipe(path: Path, overrides: Sequence[str] = ()) -> Recipe:
    """Read the recipe at `path`, and apply the `KEY=VALUE` strings in `overrides`."""
    data = _read_extended(path)
    for override in overrides:
        _apply_override(data, override)
    return convert(data, Recipe, path)


def _read_extended(path: Path, chain: tuple[Path, ...] = ()) -> dict[str, Any]:
    """Read `path` over the recipe that it `extends`. `chain` holds the files being read."""
    if path.resolve() in chain:
        raise GecfixError(f"{path} extends itself")
    data = read_toml(path)
    if "extends" not in data:
        return data
    base = _read_extended(path.parent / str(data.pop("extends")), (*chain, path.resolve()))
    return dict(_merge_tables(base, data))


def _merge_tables(base: Any, own: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(own, dict)):
        return own
    return base | {key: _merge_tables(base.get(key), value) for key, value in own.items()}


def _apply_override(data: Any, override: str) -> None:
    """Apply `stages.0.steps=100`. A value that is not TOML is a string."""
    key, equals, text = override.partition("=")
    if not equals:
        raise GecfixError(f"--set {override}: expected KEY=VALUE")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text
    *parents, last = key.strip().split(".")
    try:
        for name in parents:
            data = data[int(name)] if isinstance(data, list) else data.setdefault(name, {})
        data[int(last) if isinstance(data, list) else last] = value
    except ValueError, LookupError, TypeError, AttributeError:
        raise GecfixError(f"--set {override}: the recipe has no {key}") from None


def check_recipe(recipe: Recipe, command: str) -> None:
    """Raise `GecfixError` if a name in `recipe` does not resolve, or `command` lacks a key."""
    for number, stage in enumerate(recipe.stages):
        if not (stage.steps or stage.minutes):
            raise GecfixError(f"stages.{number} needs `steps` or `minutes`")
        if not (stage.data or recipe.data):
            raise GecfixError(f"stages.{number} needs `data`")
        if stage.frozen_encoder and (command == "instructgec" or recipe.iln.residual == "DA"):
            raise GecfixError(f"stages.{number}: with a frozen encoder this model learns nothing")
    sources = recipe.sources + recipe.run.validation
    for source in sources:
        if source.noise and source.noise not in recipe.noise:
            raise GecfixError(format_unknown_name("noise", source.noise, recipe.noise))
        try:
            re.compile(source.matching)
        except re.error as error:
            raise GecfixError(
                f"{source.path}: `matching` is not a valid pattern: {error}"
            ) from None
    _check_files(recipe, [source.path for source in sources] + recipe.iln.target_text)
    check_noise_files(recipe)
    if not (recipe.init or recipe.model.backbone):
        raise GecfixError("the recipe needs `model.backbone` or `init`")
    if command == "instructgec" and not (recipe.instructgec.tagger or recipe.init):
        raise GecfixError("the recipe needs `instructgec.tagger`, a directory from `train tagger`")
    if command == "iln-tagger" and recipe.language != "zh":
        raise GecfixError('`train iln-tagger` needs `language = "zh"`')
    if recipe.iln.normalization and not recipe.iln.target_text:
        raise GecfixError("`iln.normalization` needs unlabelled text in `iln.target_text`")
    for name in filter(None, (recipe.init, recipe.instructgec.tagger)):
        model = Model.open(name)
        if model.manifest.language != recipe.language:
            raise GecfixError(f"{name} is not a model for the language '{recipe.language}'")
        if model.directory.resolve() == Path(recipe.output).resolve():
            raise GecfixError(f"`output` would overwrite {name}, which this run starts from")


def check_noise_files(recipe: Recipe) -> None:
    """Raise `GecfixError` if a file that the noise of `recipe` reads is missing."""
    _check_files(recipe, recipe.learn_from + ([recipe.confusions] if recipe.confusions else []))


def _check_files(recipe: Recipe, names: Sequence[str]) -> None:
    for name in names:
        if not recipe.resolve_path(name).exists():
            raise GecfixError(f"{recipe.resolve_path(name)} does not exist; is `data_dir` right?")
