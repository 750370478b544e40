"""Read training files: clean lines, or pairs as TSV or M2, plain or gzipped."""

import gzip
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from gecfix.edits.m2 import read_m2
from gecfix.errors import GecfixError, describe_error
from gecfix.languages import LANGUAGES

type Pair = tuple[str, str]  # the source, and its correction


def _open_text(path: Path) -> TextIO:
    if path.suffix == ".gz":
        return gzip.open(path, "rt", encoding="utf-8-sig")
    return open(sys.stdin.fileno() if str(path) == "-" else path, encoding="utf-8-sig")


def read_rows(path: Path, language: str, clean: bool = False) -> Iterator[list[str]]:
    """Yield each line of `path` as a source followed by its references.

    Args:
        path: A text, TSV or M2 file; `-` is standard input.
        language: The code of the language, which joins the tokens of M2.
        clean: Yield the correct text as both source and reference. That is the whole line, or the
            first reference in a file of pairs.
    """
    join_tokens = LANGUAGES[language].join_tokens
    try:
        with _open_text(path) as file:
            rows = (line.split("\t") for line in file if line.strip())
            if ".m2" in path.suffixes:
                rows = (
                    [
                        join_tokens(sentence.apply_corrections(edits))
                        for edits in ([], *sentence.references)
                    ]
                    for sentence in read_m2(file)
                )
            has_pairs = not {".tsv", ".m2"}.isdisjoint(path.suffixes)
            for number, row in enumerate(rows, 1):
                if clean:
                    yield [(row[:2][-1] if has_pairs else " ".join(row)).strip()] * 2
                elif len(row) > 1:
                    yield [text.strip() for text in row]
                else:
                    raise ValueError(f"line {number} has no tab; clean text needs a `noise` name")
    except (OSError, EOFError, ValueError) as error:
        raise GecfixError(f"{path}: {describe_error(error)}") from error


def read_pairs(path: Path, language: str, clean: bool = False) -> Iterator[Pair]:
    """Yield each source of `read_rows` with its first reference."""
    return ((row[0], row[1]) for row in read_rows(path, language, clean))
