"""The M2 format: tokenized sentences, each with its annotators' edits."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

NO_EDIT = ("noop", "NA", "UNK")  # types that mark something other than a correction


class M2Edit(NamedTuple):
    """Replace the tokens from `start` to `end`; `kind` is the error type."""

    start: int
    end: int
    kind: str
    correction: str  # tokens with spaces between them; "||" separates alternatives


@dataclass
class M2Sentence:
    """A tokenized sentence, with each annotator's edits."""

    tokens: list[str]
    annotators: dict[str, list[M2Edit]] = field(default_factory=dict)
    annotated: bool = True  # MuCGEC marks a few sentences NA, as unintelligible

    @property
    def references(self) -> list[list[M2Edit]]:
        return list(self.annotators.values()) or [[]]

    def apply_corrections(self, edits: Sequence[M2Edit]) -> list[str]:
        """Return the tokens after `edits`."""
        tokens = list(self.tokens)
        for edit in sorted(edits, key=lambda edit: edit[:2])[::-1]:
            tokens[edit.start : edit.end] = edit.correction.split("||")[0].split()
        return [token for token in tokens if token]


def read_m2(lines: Iterable[str]) -> Iterator[M2Sentence]:
    """Raises ValueError at a malformed line."""
    sentence = None
    for number, line in enumerate(lines, 1):
        line = line.rstrip("\r\n")
        if line.startswith("S ") or line == "S":
            if sentence:
                yield sentence
            sentence = M2Sentence(line[2:].split(" "))
        elif line.startswith("A ") and sentence:
            try:
                span, kind, correction, *_, annotator = line[2:].split("|||")
                start, end = map(int, span.split())
            except ValueError:
                raise ValueError(f"line {number} is not an M2 edit") from None
            edits = sentence.annotators.setdefault(annotator.strip(), [])
            sentence.annotated &= kind != "NA"
            if start >= 0 and kind not in NO_EDIT:
                edits.append(M2Edit(start, end, kind, correction.replace("-NONE-", "")))
        elif line.strip() and not (sentence and line.startswith("T")):  # ChERRANT's target lines
            raise ValueError(f"line {number} is not M2")
    if sentence:
        yield sentence


def format_m2(tokens: Sequence[str], edits: Sequence[M2Edit]) -> str:
    """Return the M2 block for `tokens` and one annotator's `edits`."""
    lines = ["S " + " ".join(tokens)]
    for start, end, kind, correction in edits or [M2Edit(-1, -1, "noop", "-NONE-")]:
        lines.append(f"A {start} {end}|||{kind}|||{correction}|||REQUIRED|||-NONE-|||0")
    return "\n".join(lines) + "\n\n"
