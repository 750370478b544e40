"""Fit the candidate scorer on the lines that a recipe's training held out. It needs no torch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from gecfix.checker import Checker
from gecfix.edits.alignment import Change, merge_adjacent_changes
from gecfix.edits.candidate import Candidate
from gecfix.edits.edit import apply_edits
from gecfix.edits.words import split_word_texts
from gecfix.errors import GecfixError
from gecfix.languages import LANGUAGES
from gecfix.languages.base import Language
from gecfix.languages.rule_classifier import classify_edit
from gecfix.models.manifest import ScorerConfig
from gecfix.pipeline.scoring import collect_features
from gecfix.training.corpus import read_rows
from gecfix.training.recipe import Recipe, is_held_out


@dataclass(frozen=True)
class FitOptions:
    """The scorer's size, and its optimization by full-batch Adam.

    Attributes:
        hidden_size: Units in the hidden layer.
        weight_penalty: The L2 penalty, in units of one example's loss.
        learning_rate: The initial rate, which falls linearly to zero.
        step_count: Optimization steps.
        min_example_count: The fewest candidates that a fit is attempted on.
    """

    hidden_size: int = 12
    weight_penalty: float = 2.0
    learning_rate: float = 0.03
    step_count: int = 1500
    min_example_count: int = 50


class LabelledCandidate(NamedTuple):
    """A candidate's features, and how it compares with the references."""

    features: dict[str, float]
    has_error: bool
    is_acceptable: bool


def label_candidate(
    source: str, references: Sequence[str], candidate: Candidate, language: Language
) -> tuple[bool, bool]:
    """Return whether `candidate` is at an error of `source`, and whether it corrects one."""
    source_tokens = split_word_texts(source)
    output_tokens = split_word_texts(apply_edits(source, candidate.edits))

    def find_errors(tokens: list[str], target: list[str]) -> list[Change]:
        return merge_adjacent_changes(language.align_tokens(tokens, target))

    spans, has_error = find_errors(source_tokens, output_tokens), False
    for target in map(split_word_texts, references):
        errors = find_errors(source_tokens, target)
        distances = [
            Levenshtein.distance(output_tokens, other) for other in (source_tokens, target)
        ]
        is_on_path = sum(distances) == Levenshtein.distance(source_tokens, target)
        remaining_count = len(find_errors(output_tokens, target))
        if not remaining_count or (is_on_path and remaining_count < len(errors)):
            return True, True
        has_error |= any(e.start <= s.end and s.start <= e.end for e in errors for s in spans)
    return has_error, False


def collect_examples(checker: Checker, recipe: Recipe) -> Iterator[LabelledCandidate]:
    """Run the model of `checker` on the held-out lines of `recipe.scorer_data`."""
    language = LANGUAGES[recipe.language]
    for source in recipe.scorer_data:
        lines = enumerate(read_rows(recipe.resolve_path(source.path), language.code, source.clean))
        held_out = (row for index, row in lines if is_held_out(recipe, index))
        rows = [
            [*map(language.normalize_for_model, row)] for row in islice(held_out, source.max_lines)
        ]
        table = checker.find_candidates([(language.code, row[0]) for row in rows])
        for text, *references in rows:
            for candidate in table[language.code][text]:
                rules = [classify_edit(text, edit, language) for edit in candidate.edits]
                labels = label_candidate(text, references, candidate, language)
                yield LabelledCandidate(collect_features(text, candidate, rules), *labels)


def fit_scorer(
    examples: Sequence[LabelledCandidate], options: FitOptions = FitOptions()
) -> ScorerConfig:
    """Minimize the cross-entropy of both outputs on `examples`; the second only at errors."""
    if len(examples) < options.min_example_count:
        raise GecfixError(
            f"`scorer_data` gave {len(examples)} candidates, and the scorer needs "
            f"{options.min_example_count}; add data, or train with a lower `run.holdout_interval`"
        )
    names = sorted({name for example in examples for name in example.features})
    inputs = np.array([[*(e.features.get(name, 0) for name in names), 1] for e in examples], float)
    means = np.append(inputs[:, :-1].mean(0), 0)
    inputs -= means
    labels = np.array([example[1:] for example in examples], float)
    mask = np.c_[np.ones(len(labels)), labels[:, 0]]
    rng = np.random.default_rng(0)
    shapes = (len(names) + 1, options.hidden_size), (options.hidden_size + 1, 2)
    layers = hidden_layer, output_layer = [rng.normal(0, 0.1, shape) for shape in shapes]
    moments = [np.zeros((2, *shape)) for shape in shapes]
    for step in range(1, options.step_count + 1):
        hidden = np.c_[np.tanh(inputs @ hidden_layer), inputs[:, -1]]
        output_error = (1 / (1 + np.exp(-hidden @ output_layer)) - labels) * mask
        hidden_error = (output_error @ output_layer.T * (1 - hidden**2))[:, :-1]
        gradients = inputs.T @ hidden_error, hidden.T @ output_error
        rate = options.learning_rate * (1 - step / options.step_count)
        for layer, gradient, (mean, square) in zip(layers, gradients, moments, strict=True):
            gradient[:-1] += options.weight_penalty * layer[:-1]  # the last row is the bias
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    hidden_layer[-1] -= means @ hidden_layer
    *weights, biases = hidden_layer.round(4).tolist()
    error_weights, correction_weights = output_layer.T.round(4).tolist()
    return ScorerConfig(
        hidden_weights=dict(zip(names, weights, strict=True)),
        hidden_biases=biases,
        error_weights=error_weights,
        correction_weights=correction_weights,
    )
