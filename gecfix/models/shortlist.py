"""The tokens that BART may write: common ones, and those that share a stem with its input.

Scoring the whole vocabulary is two fifths of a decoding step.
"""

import re
from collections.abc import Sequence
from pathlib import Path

FILE = "vmap.txt"
COMMON = 8000  # BART's vocabulary is in order of frequency
_STEM = 4
_ENDING = re.compile("[a-z]{1,4}(?:s|ed|ing|ly)")  # an inflected word is often split differently


def write_shortlist(vocabulary: Sequence[str], directory: Path) -> None:
    """Write into `directory` each token of `vocabulary` with the target tokens that it allows."""
    stems = [token.removeprefix("Ġ").lower()[:_STEM] for token in vocabulary]
    relatives: dict[str, list[str]] = {}
    for token, stem in zip(vocabulary[COMMON:], stems[COMMON:], strict=True):
        relatives.setdefault(stem, []).append(token)
    endings = filter(_ENDING.fullmatch, vocabulary[COMMON:])
    lines = ["\t" + " ".join([*vocabulary[:COMMON], *endings])]
    lines += (
        f"{token}\t{' '.join(relatives[stem])}"
        for token, stem in zip(vocabulary, stems, strict=True)
        if stem in relatives and " " not in token
    )
    (directory / FILE).write_text("\n".join(lines) + "\n", "utf-8")
