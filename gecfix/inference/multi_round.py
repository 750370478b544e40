"""The multi-round tagger: tag, apply the tags, and tag again until every tag is O."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gecfix.edits.character_tags import KEEP, CharacterOperation, CharacterStep, apply_steps
from gecfix.edits.subwords import SubwordTokenizer, TokenIds
from gecfix.inference.encoder import BATCH_TOKENS, Head, WordEncoder, count_tokens, gelu, softmax
from gecfix.inference.runtime import Runtime
from gecfix.models.backbone import Array
from gecfix.models.manifest import Model
from gecfix.models.residual import MAX_CHANGE_LOG_ODDS, build_residual_features
from gecfix.models.store import ensure_installed

_SWAP_OPERATIONS = (CharacterOperation.D_FIRST, CharacterOperation.D_SECOND)


@dataclass(frozen=True)
class DecodingOptions:
    """When the tagger applies a step.

    Attributes:
        later_round_threshold: Minimum step probability after the first round, which uses the
            model's `flag_threshold`. Later rounds read text that earlier steps changed.
        min_neighbour_ratio: Adjacent steps of one operation are both applied if the lower
            probability is at least this share of the higher one.
    """

    later_round_threshold: float = 0.35
    min_neighbour_ratio: float = 0.6


class ScoredStep(NamedTuple):
    step: CharacterStep
    probability: float


class RoundOutput(NamedTuple):
    """For the start and each token: the step to apply, and the probability of any error."""

    steps: list[ScoredStep]
    error_probabilities: list[float]


_NO_STEP = ScoredStep(KEEP, 0.0)


@dataclass
class DecodingState:
    """A sentence between rounds.

    Attributes:
        tokens: The current text.
        origins: For the start and each token, its position in the source.
        applied_steps: The source position and the probability of each applied step.
        source_errors: The first round's error probability at each source position.
        output_errors: The last round's error probability at each position of `tokens`.
    """

    tokens: list[str]
    origins: list[int]
    applied_steps: list[tuple[int, float]] = field(default_factory=list)
    source_errors: list[float] = field(default_factory=list)
    output_errors: list[float] = field(default_factory=list)
    visited: set[tuple[str, ...]] = field(default_factory=set)

    def apply_round(self, output: RoundOutput) -> bool:
        """Apply `output`. Return False if it changes nothing or repeats an earlier text."""
        self.visited.add(tuple(self.tokens))
        self.source_errors = self.source_errors or output.error_probabilities
        self.output_errors = output.error_probabilities
        result = apply_steps(self.tokens, [step for step, _ in output.steps])
        if not result or tuple(token for token, _ in result) in self.visited:
            return False
        self.applied_steps += [
            (origin, probability)
            for origin, (step, probability) in zip(self.origins, output.steps, strict=True)
            if step.op
        ]
        self.tokens = [token for token, _ in result]
        self.origins = [0, *(self.origins[position] for _, position in result)]
        return True


class MultiRoundTagger:
    """The tagger of `model`, loaded on `runtime`."""

    def __init__(
        self, model: Model, runtime: Runtime, options: DecodingOptions = DecodingOptions()
    ) -> None:
        directory = ensure_installed(model.tagger)
        self.config, self.runtime, self.options = model.manifest.tagger, runtime, options
        self.tokenizer, self.head = SubwordTokenizer(directory / "tokenizer.json"), Head(directory)
        self.encoder = WordEncoder(directory / "tuned", self.tokenizer, runtime)
        self.frozen_encoder = None
        if self.config.residual.startswith("D"):
            self.frozen_encoder = WordEncoder(directory / "frozen", self.tokenizer, runtime)
        self.vocabulary = self.config.vocabulary.split()
        self._vocabulary_ids = {token: index for index, token in enumerate(self.vocabulary)}
        weights, size = self.head.weights, len(self.vocabulary) + 1
        self._similarity = np.zeros((size, size), np.uint8)
        self._similarity[tuple(weights["likeness.pairs"].T)] = weights["likeness.pair_kinds"]
        self._embeddings = np.vstack([weights["rows"], np.zeros_like(weights["rows"][:1])])

    def decode_sentences(self, sentences: Sequence[list[str]]) -> list[DecodingState]:
        """Correct the tokenized `sentences`. A final round only scores the last changes."""
        states = [DecodingState(tokens, list(range(len(tokens) + 1))) for tokens in sentences]
        first = self.config.flag_threshold
        later = max(first, self.options.later_round_threshold)
        active = states
        for threshold in (first, *[later] * (self.config.rounds - 1), np.inf):
            outputs = self.runtime.map_batches(
                partial(self._choose_steps, threshold=threshold),
                [state.tokens for state in active],
                lambda tokens: count_tokens(self._encode_tokens(tokens)),
                BATCH_TOKENS,
            )
            active = [state for state, output in zip(active, outputs) if state.apply_round(output)]
        return states

    def are_similar(self, source: str, target: str) -> bool:
        """Return whether each character of `source` sounds or looks like that of `target`."""
        return len(source) == len(target) and bool(
            self._similarity[self._get_ids(source), self._get_ids(target)].all()
        )

    def predict_tags(self, batch: list[list[str]]) -> tuple[Array, Array, Array]:
        """Return tag probabilities, replacement probabilities and gap states, by position."""
        token_ids = list(map(self._encode_tokens, batch))
        states = self.encoder.encode_sentences(token_ids)
        tuned = np.vstack([sentence[:-1] for sentence in states])
        gaps: Array = (tuned + np.vstack([sentence[1:] for sentence in states])) / 2
        source_ids = np.array(self._get_ids([token for row in batch for token in ("", *row)]))
        reference = self._embeddings[source_ids]
        if self.frozen_encoder:
            frozen_states = self.frozen_encoder.encode_sentences(token_ids)
            reference = np.vstack([sentence[:-1] for sentence in frozen_states])

        bonus = self.head.weights["likeness.bonus"][self._similarity[source_ids]]
        characters = softmax(self.head.score_vocabulary("replace", tuned) + bonus)
        rows = np.arange(len(source_ids))
        kept = characters[rows, source_ids]
        characters[rows, source_ids] = 0
        changed = characters.sum(-1) + 1e-30

        features = np.hstack(build_residual_features(self.config.residual, tuned, reference))
        hidden = self.head.apply_layer_norm("norm", self.head.apply_linear("hidden", features))
        if self.config.iln_threshold is not None:
            is_live = np.abs(self.head.weights["norm.weight"]) > self.config.iln_threshold
            hidden = np.where(is_live, hidden, self.head.weights["norm.exchanged"])
        tags = self.head.apply_linear("tag", gelu(hidden))
        log_odds = np.log(changed) - np.log(kept + 1e-30)
        tags[:, CharacterOperation.S] += log_odds.clip(-MAX_CHANGE_LOG_ODDS, MAX_CHANGE_LOG_ODDS)
        return softmax(tags), characters / changed[:, None], gaps

    def _get_ids(self, tokens: Sequence[str]) -> list[int]:
        return [self._vocabulary_ids.get(token.lower(), len(self.vocabulary)) for token in tokens]

    def _encode_tokens(self, tokens: Sequence[str]) -> list[TokenIds]:
        return list(map(self.tokenizer.encode_word, tokens))

    def _choose_steps(self, batch: list[list[str]], threshold: float) -> list[RoundOutput]:
        substitute, insert = CharacterOperation.S, CharacterOperation.M
        tags, characters, gaps = self.predict_tags(batch)
        error_probabilities = (1 - tags[:, CharacterOperation.O]).tolist()
        best_ids = {substitute: characters[:, :-1].argmax(-1), insert: np.zeros(len(tags), int)}
        tags[:, substitute] *= characters[:, :-1].max(-1)
        gap_rows = np.flatnonzero(tags[:, insert] >= threshold)
        insertions = softmax(self.head.score_vocabulary("insert", gaps[gap_rows]))[:, :-1]
        best_ids[insert][gap_rows] = insertions.argmax(-1)
        tags[gap_rows, insert] *= insertions.max(-1)
        starts = np.cumsum([0, *(len(tokens) + 1 for tokens in batch)])
        tags[starts[:-1]] *= np.arange(len(CharacterOperation)) == insert
        tags[:, CharacterOperation.O] = 0
        steps = [_NO_STEP] * len(tags)
        for row in np.flatnonzero(tags.max(-1) >= threshold):
            operation = CharacterOperation(int(tags[row].argmax()))
            character = self.vocabulary[best_ids[operation][row]] if operation in best_ids else ""
            steps[row] = ScoredStep(
                CharacterStep(operation, character), float(tags[row, operation])
            )
        return [
            RoundOutput(self._resolve_conflicts(steps[start:end]), error_probabilities[start:end])
            for start, end in pairwise(starts)
        ]

    def _resolve_conflicts(self, steps: list[ScoredStep]) -> list[ScoredStep]:
        """When adjacent operations conflict, reset the less probable one to `KEEP`."""
        resolved = list(steps)
        for position, (left, right) in enumerate(pairwise(steps)):
            if not (left.step.op and right.step.op):
                continue
            low, high = sorted((left.probability, right.probability))
            is_swap = left.step.op in _SWAP_OPERATIONS and right.step.op in _SWAP_OPERATIONS
            is_run = left.step.op == right.step.op != CharacterOperation.M
            if not (is_swap or (is_run and low > self.options.min_neighbour_ratio * high)):
                resolved[position + (left.probability >= right.probability)] = _NO_STEP
        return resolved
