"""Build the English word lists in gecfix/languages/en/lexicon.

    python train/lexicon.py DATA/open/en /usr/share/dict/scowl

The second directory is SCOWL's, as Debian's `scowl` package installs it.
"""

import gzip
import sys
from collections import Counter
from pathlib import Path

import lemminflect

from gecfix.edits.words import split_word_texts
from gecfix.languages import LANGUAGES
from gecfix.languages.en import lexicon
from gecfix.training.corpus import read_pairs


def read_scowl(directory: Path, kinds: str, max_size: int) -> set[str]:
    return {
        word
        for path in directory.glob("*.[0-9][0-9]")
        if int(path.suffix[1:]) <= max_size and path.stem.partition("-")[2] in kinds.split()
        for word in path.read_text("utf-8", "ignore").split()
        if word.isascii() and not (word.endswith("'s") and "contractions" not in path.stem)
    }


def read_misspellings(directory: Path) -> dict[str, list[str]]:
    listed: dict[str, list[str]] = {}
    for name in ("wikipedia_common_misspellings.tsv", "codespell_dictionary.txt"):
        for line in (directory / name).read_text("utf-8").splitlines():
            misspelling, _, corrections = line.replace("->", "\t").partition("\t")
            options = [word.strip() for word in corrections.split(",") if word.strip()]
            if (
                misspelling.replace("'", "").isalpha()
                and misspelling.islower()
                and (misspelling + corrections).isascii()
            ):
                listed[misspelling] = options
    return listed


def write_word_list(name: str, lines: list[str]) -> None:
    path = Path(lexicon.__file__).with_name(f"{name}.txt.gz")
    path.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


def main(data: Path, scowl_directory: Path) -> None:
    counts = Counter(
        word
        for path in sorted(data.glob("clean/*"))
        for line, _ in read_pairs(path, "en", clean=True)
        for word in split_word_texts(LANGUAGES["en"].normalize_for_model(line))
        if word.isascii() and word.replace("'", "").isalpha()
    )
    standard_words = read_scowl(scowl_directory, "words contractions", 60)
    misspellings = {
        misspelling: options
        for misspelling, options in read_misspellings(data / "confusions").items()
        # What edited text often uses is a variant or jargon, whatever a list says.
        if misspelling not in standard_words
        and counts[misspelling] < max(4, 0.35 * counts[options[0]])
    }
    used = {
        word for word, count in counts.items() if count >= 4 and word.islower() and "'" not in word
    }
    words = (
        read_scowl(scowl_directory, "words contractions abbreviations", 70) | used
    ) - misspellings.keys()
    words = {word for word in words if word.islower()} | {"i", "i'm", "i've", "i'd", "i'll"}
    frequency = Counter[str]()
    for word, count in counts.items():
        frequency[word.lower()] += count
    suggested = {word for word in words if frequency[word] >= (2 if word in standard_words else 12)}
    suggested |= read_scowl(scowl_directory, "words", 35) & words
    names = read_scowl(scowl_directory, "upper proper-names", 60)
    names |= {w for w, n in counts.items() if w.istitle() and n >= 10 and counts[w.lower()] * 5 < n}
    write_word_list("common", sorted(suggested, key=lambda word: (-frequency[word], word)))
    write_word_list("rare", sorted(words - suggested))
    write_word_list("names", sorted(name for name in names if name.lower() not in misspellings))
    write_word_list(
        "misspellings",
        [
            f"{misspelling}\t{','.join(misspellings[misspelling])}"
            for misspelling in sorted(misspellings)
        ],
    )
    write_word_list(
        "inflections",
        [
            f"{part[0]} {word} "
            + " ".join(sorted({*(f for fs in forms.values() for f in fs)} - {word}))
            for word in sorted(suggested)
            for part in ("NOUN", "VERB")
            if (forms := lemminflect.getAllInflections(word, part))
        ],
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
