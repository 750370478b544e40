"""Gold data: M2, or lines of a source and its references between tabs."""

import gzip
from dataclasses import dataclass
from pathlib import Path

from gecfix.edits.m2 import M2Sentence, read_m2
from gecfix.edits.words import HAN_CHARACTER
from gecfix.errors import GecfixError
from gecfix.files.decoding import decode
from gecfix.settings import LanguageCode, Syntax


def read_lines(path: Path) -> list[str]:
    """Return the lines of the plain or gzipped file at `path`."""
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        return decode(data).text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    except (GecfixError, EOFError) as error:
        raise GecfixError(f"{path}: {error}") from error


def read_m2_file(path: Path) -> list[M2Sentence]:
    """Return the sentences of the M2 file at `path`."""
    try:
        return list(read_m2(read_lines(path)))
    except ValueError as error:
        raise GecfixError(f"{path}: {error}") from error


@dataclass
class GoldData:
    """Sources with their references. `m2` has the annotations, if the file was M2."""

    language: LanguageCode
    syntax: Syntax
    sources: list[str]
    references: list[list[str]]
    m2: list[M2Sentence] | None


def read_gold(path: Path, max_sentences: int | None = None) -> GoldData:
    """Read up to `max_sentences` from `path`. A line without a tab is a correct sentence."""
    m2 = read_m2_file(path)[:max_sentences] if ".m2" in path.suffixes else None
    if m2 is None:
        rows = [line.split("\t") for line in read_lines(path) if line.strip()][:max_sentences]
    else:
        rows = [
            [
                " ".join(s.apply_corrections(edits) if edits else s.tokens)
                for edits in ([], *s.references)
            ]
            for s in m2
        ]
    if not rows:
        raise GecfixError(f"{path} is empty")
    chinese = 2 * sum(bool(HAN_CHARACTER.search(row[0])) for row in rows) > len(rows)
    if m2 and chinese:
        rows = [[text.replace(" ", "") for text in row] for row in rows]
    syntax: Syntax = "tokens" if m2 and not chinese else "lines"
    return GoldData(
        "zh" if chinese else "en",
        syntax,
        [row[0] for row in rows],
        [row[1:] or row for row in rows],
        m2,
    )
