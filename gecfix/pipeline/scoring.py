"""The fitted scorer: from a candidate's features to two probabilities."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gecfix.edits.candidate import Candidate
from gecfix.edits.words import PLACEHOLDER, split_word_texts
from gecfix.models.manifest import ScorerConfig

_SENTENCE_END = tuple(".?!:。？！：\"')”")
_LONG_EDIT_TOKENS = 4  # the token count at which the length features saturate


class CandidateScore(NamedTuple):
    """The probability that a span has an error, and that a correction of it is acceptable."""

    error_probability: float
    correction_probability: float  # given that there is an error


def collect_features(sentence: str, candidate: Candidate, rules: Sequence[str]) -> dict[str, float]:
    """Return the features of `candidate`, with those of its form in `sentence` and its `rules`."""
    source_count, target_count = (
        sum(len(split_word_texts(text)) for text in texts)
        for texts in zip(*((sentence[e.start : e.end], e.replacement) for e in candidate.edits))
    )
    return {
        **candidate.features,
        **{f"rule:{rule}": 1.0 for rule in rules},
        "insertion": source_count == 0,
        "deletion": target_count == 0,
        "source_length": min(source_count / _LONG_EDIT_TOKENS, 1),
        "target_length": min(target_count / _LONG_EDIT_TOKENS, 1),
        "several_edits": len(candidate.edits) > 1,
        "similar": candidate.edits[0].is_similar,
        "sentence_start": candidate.start == 0,
        "fragment": not sentence.endswith(_SENTENCE_END),
        "beside_code": PLACEHOLDER in sentence[max(candidate.start - 2, 0) : candidate.end + 2],
        "sentence_length": math.log1p(len(sentence)) / 5,
    }


def score_features(scorer: ScorerConfig, features: Mapping[str, float]) -> CandidateScore:
    """Evaluate `scorer` on `features`. It needs no numpy, which a cached run does not import."""
    names = [name for name, value in features.items() if value and name in scorer.hidden_weights]
    values = [1.0, *(features[name] for name in names)]
    columns = zip(scorer.hidden_biases, *(scorer.hidden_weights[name] for name in names))
    hidden = [*(math.tanh(math.sumprod(column, values)) for column in columns), 1.0]
    return CandidateScore(
        *(
            1 / (1 + math.exp(-math.sumprod(weights, hidden)))
            for weights in (scorer.error_weights, scorer.correction_weights)
        )
    )
