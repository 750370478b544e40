"""Replace the models with regular expressions, for benchmarks of the code around them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from unittest.mock import patch

from gecfix.edits.candidate import Candidate
from gecfix.edits.edit import Edit
from gecfix.languages.en import English
from gecfix.pipeline.corrector import Corrector
from gecfix.pipeline.scoring import CandidateScore

# A pattern and a replacement that edit every word, or every second one.
FORCED_EDITS = {
    "replace": (r"[^\W\d]+", "word"),
    "delete": (r"(?<![^\W\d])[^\W\d]+ ?", ""),
    "insert a word": (r"(?<![^\W\d])(?=[^\W\d])", "the "),
    "insert a comma": (r"(?<=[^\W\d])(?![^\W\d])", ","),
    "insert a stop": (r"(?<=[^\W\d])(?![^\W\d])", "."),
    "insert an apostrophe": (r"(?<=s)\b", "'"),
}


@contextmanager
def use_scripted_engine(pattern: str, replacement: str) -> Iterator[None]:
    """Propose `replacement` for each match of `pattern`, with certainty and in one round."""

    def find_candidates(sentences: Sequence[str]) -> list[list[Candidate]]:
        return [
            [
                Candidate([Edit(*match.span(), replacement)], is_joint=True)
                for match in re.finditer(pattern, sentence)
            ]
            for sentence in sentences
        ]

    with (
        patch.object(Corrector, "engine", staticmethod(find_candidates)),
        patch.object(Corrector, "thresholds", {}),
        patch.object(Corrector, "score_features", lambda *_: CandidateScore(1, 1)),
        patch("gecfix.checker.MAX_ROUNDS", 1),
    ):
        yield


@contextmanager
def force_edits(pattern: str, replacement: str) -> Iterator[None]:
    """Like `use_scripted_engine`, without language detection and the English filters."""
    with (
        use_scripted_engine(pattern, replacement),
        patch.object(English, "matches_sentence", lambda *_: True),
        patch.object(English, "get_filters", lambda _: {}),
    ):
        yield
