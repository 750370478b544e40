"""CGED's four levels, each a micro F1 over a set of keys, and its false-positive rate."""

from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from gecfix.edits.character_edits import extract_character_edits
from gecfix.evaluation.counts import Counts, compare_edits


class Diagnosis(NamedTuple):
    """An error's position, type and acceptable answers."""

    sentence: str
    start: int  # from 1, and the end is included
    end: int
    kind: str
    answers: tuple[str, ...]


def read_truth(lines: Iterable[str]) -> list[Diagnosis]:
    """Lines are `id, correct` or `id, start, end, TYPE[, answer...]`."""
    truth = []
    for line in lines:
        sentence, *fields = (field.strip() for field in line.split(","))
        if len(fields) >= 3:
            truth.append(
                Diagnosis(
                    sentence,
                    int(fields[0]),
                    int(fields[1]),
                    fields[2],
                    tuple(filter(None, fields[3:])),
                )
            )
    return truth


def diagnose_output(sentence: str, source: str, output: str) -> list[Diagnosis]:
    """Return the diagnoses for the id `sentence` that correcting `source` to `output` implies."""
    return [
        Diagnosis(
            sentence, start + 1, max(end, start + 1), kind, (new.replace(" ", ""),) * (kind in "MS")
        )
        for start, end, kind, new in extract_character_edits(source, output)
    ]


def _build_level_keys(diagnoses: list[Diagnosis]) -> dict[str, set[Hashable]]:
    return {
        "detection": {item.sentence for item in diagnoses},
        "identification": {(item.sentence, item.kind) for item in diagnoses},
        "position": {item[:4] for item in diagnoses},
        "correction": {(*item[:4], answer) for item in diagnoses for answer in item.answers},
    }


def score_cged(
    truth: list[Diagnosis], sources: Mapping[str, str], outputs: Iterable[str]
) -> tuple[dict[str, Counts], float]:
    """Return each level's counts and the false-positive rate, for `outputs` of `sources`."""
    predicted = [
        item
        for (name, source), output in zip(sources.items(), outputs, strict=True)
        for item in diagnose_output(name, source, output)
    ]
    gold = _build_level_keys(truth)
    levels = {
        level: compare_edits(keys, gold[level])
        for level, keys in _build_level_keys(predicted).items()
    }
    correct = len(sources) - len(gold["detection"])
    return levels, 100 * levels["detection"].false_positives / max(correct, 1)
