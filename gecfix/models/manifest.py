"""The model directory: a versioned JSON manifest beside safetensors files."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from gecfix.errors import GecfixError
from gecfix.schema import read_versioned
from gecfix.settings import LanguageCode

FORMAT = 2
MANIFEST = "manifest.json"
SHIPPED = Path(__file__).parent / "shipped"

Residual = Literal["none", "SA", "SC", "DA", "DC"]


class ComponentConfig(msgspec.Struct, kw_only=True):
    """One trained network. Its weights are `ROLE.safetensors`, beside the manifest."""

    backbone: str
    revision: str | None = None
    lora_rank: int = 0  # 0: the weights replace the backbone's
    lora_scale: float = 2.0
    sha256: str = ""


class TaggerConfig(ComponentConfig):
    """A tagger.

    Attributes:
        head: "edit" and "plain" are InstructGEC's taggers, and "iln" is the multi-round one.
        residual: The ILN paper's residual features.
        iln_threshold: The ILN paper's k, or None for plain layer normalization.
        flag_threshold: The error probability from which a token is flagged.
        sentence_threshold: The probability that one English correction needs for BART to run.
        rounds: The maximum number of rounds of the multi-round tagger.
        vocabulary: The words that the head can propose, separated by spaces.
    """

    head: Literal["edit", "plain", "iln"] = "edit"
    residual: Residual = "none"
    iln_threshold: float | None = None
    flag_threshold: float = 0.2
    sentence_threshold: float = 0.0
    rounds: int = 1
    vocabulary: str = msgspec.field(default="", name="guesses")


class CorrectorConfig(ComponentConfig):
    """A BART.

    Attributes:
        layout: Where the instruction stands in the prompt.
        markers: The token for each instruction tag.
        lead: Decoding starts this many words before the first flag; 0 starts at the beginning.
    """

    layout: Literal["prefix", "inline", "none"] = "prefix"
    markers: dict[str, str] = {}
    lead: int = 0


class ScorerConfig(msgspec.Struct, kw_only=True):
    """The fitted candidate scorer: one hidden layer with tanh, and two logistic outputs.

    Attributes:
        hidden_weights: For each feature name, its weight in each hidden unit.
        hidden_biases: The bias of each hidden unit.
        error_weights: The hidden units' weights and the bias for P(the span has an error).
        correction_weights: The same for P(the candidate is acceptable, given an error).
    """

    hidden_weights: dict[str, list[float]]
    hidden_biases: list[float]
    error_weights: list[float]
    correction_weights: list[float]


class Manifest(msgspec.Struct, kw_only=True):
    """The contents of `manifest.json`. The field names are its keys."""

    format: int = FORMAT
    language: LanguageCode
    licence: str = ""
    credits: list[str] = []
    # For each level, the confidence that an edit needs: by rule, or else under "default".
    thresholds: dict[str, dict[str, float]] = {}
    scorer: ScorerConfig | msgspec.UnsetType = msgspec.UNSET  # format 1 has none
    tagger: TaggerConfig
    corrector: CorrectorConfig | None = None
    recipes: list[dict[str, Any]] = []  # every run that led to these weights, oldest first

    def inherit_from(self, parent: Manifest) -> None:
        """Take the credits, recipes and calibration of the `parent` that training started from."""
        self.credits = list(dict.fromkeys(self.credits + parent.credits))
        self.recipes += [recipe for recipe in parent.recipes if recipe not in self.recipes]
        if parent.scorer and not self.scorer:
            self.scorer, self.thresholds = parent.scorer, parent.thresholds

    def write(self, directory: Path) -> None:
        """Replace the manifest in `directory` atomically."""
        staged = directory / f".{MANIFEST}.new"
        staged.write_bytes(msgspec.json.format(msgspec.json.encode(self)) + b"\n")
        staged.replace(directory / MANIFEST)


@dataclass(frozen=True)
class Component:
    """One network of a model: its `role`, its config, and the `directory` of its files."""

    directory: Path
    role: str
    config: ComponentConfig

    @property
    def weights(self) -> Path:
        return self.directory / f"{self.role}.safetensors"

    @property
    def tokenizer(self) -> Path:
        """Present only if the backbone has no `tokenizer.json` of its own."""
        return self.directory / f"{self.role}.tokenizer.json"


class Calibration(NamedTuple):
    """A scorer, and the thresholds that were set for its confidences."""

    scorer: ScorerConfig
    thresholds: dict[str, dict[str, float]]


@dataclass(frozen=True)
class Model:
    """A model directory and its manifest."""

    directory: Path
    manifest: Manifest

    @classmethod
    def open(cls, name: str | Path) -> Model:
        """Open the directory `name`, or a shipped model by a name such as `shipped:en`."""
        prefix, _, language = str(name).partition(":")
        directory = SHIPPED / language if prefix == "shipped" else Path(name)
        if not (directory / MANIFEST).exists():
            raise GecfixError(f"{name} is not a model directory: it has no {MANIFEST}")
        return cls(directory, read_versioned(directory / MANIFEST, Manifest, FORMAT))

    @property
    def tagger(self) -> Component:
        return Component(self.directory, "tagger", self.manifest.tagger)

    @property
    def corrector(self) -> Component | None:
        """An English tagger that was trained alone prompts the shipped BART."""
        if self.manifest.corrector:
            return Component(self.directory, "corrector", self.manifest.corrector)
        if self.manifest.language == "en" and self.directory != SHIPPED / "en":
            return Model.open("shipped:en").corrector
        return None

    @cached_property
    def calibration(self) -> Calibration:
        """A manifest without a scorer uses the shipped one, and the thresholds set for that."""
        manifest = self.manifest
        if not manifest.scorer and self.directory != SHIPPED / manifest.language:
            return Model.open(f"shipped:{manifest.language}").calibration
        if not manifest.scorer:
            raise GecfixError(f"{self.directory / MANIFEST} has no scorer; reinstall gecfix")
        return Calibration(manifest.scorer, manifest.thresholds)

    @property
    def components(self) -> list[Component]:
        return [component for component in (self.tagger, self.corrector) if component]
