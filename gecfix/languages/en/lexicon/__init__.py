"""English word lists, each loaded when first needed. `train/lexicon.py` builds them."""

import gzip
import math
import re
from functools import cache, lru_cache
from pathlib import Path

_NOT_POSSESSIVES = ("your's", "our's", "her's", "their's")


def _read_lines(name: str) -> list[str]:
    return (
        gzip.decompress(Path(__file__).with_name(f"{name}.txt.gz").read_bytes())
        .decode()
        .split("\n")
    )


@cache
def load_word_ranks() -> dict[str, int]:
    """Return the words that may be proposed, with rank 0 for the most frequent."""
    words = _read_lines("common")
    return dict(zip(words, range(len(words)), strict=True))


@cache
def _load_rare_words() -> frozenset[str]:
    return frozenset(_read_lines("rare"))


@cache
def load_names() -> frozenset[str]:
    """Return the known proper names."""
    return frozenset(_read_lines("names"))


@cache
def load_misspellings() -> dict[str, str]:
    """Return the well-known misspellings, each with its comma-separated corrections."""
    fields = "\t".join(_read_lines("misspellings")).split("\t")
    return dict(zip(fields[::2], fields[1::2], strict=True))


@cache
def _load_lemmas() -> dict[str, list[str]]:
    lemmas: dict[str, list[str]] = {}
    for line in _read_lines("inflections"):
        pos_tag, *forms = line.split()
        for form in forms:
            lemmas.setdefault(form, []).append(pos_tag + forms[0])
    return lemmas


def get_shared_pos_tags(first: str, second: str) -> set[str]:
    """Return "N" if `first` and `second` are forms of one noun, and "V" if of one verb."""
    lemmas = _load_lemmas()
    return {lemma[0] for lemma in lemmas.get(first, ()) if lemma in lemmas.get(second, ())}


def get_lemmas(word: str, pos_tag: str) -> list[str]:
    """Return the lemmas of `word` as a noun (`pos_tag` "N") or as a verb ("V")."""
    return [lemma[1:] for lemma in _load_lemmas().get(word, ()) if lemma[0] == pos_tag]


def get_forms(lemma: str, pos_tag: str) -> list[str]:
    """Return `lemma` and its inflections as a noun (`pos_tag` "N") or as a verb ("V")."""
    return _load_forms().get(pos_tag + lemma, [])


@cache
def _load_forms() -> dict[str, list[str]]:
    return {f"{line[0]}{line.split()[1]}": line.split()[1:] for line in _read_lines("inflections")}


def list_irregular_forms(word: str) -> list[str]:
    """Return the irregular forms that the regularly inflected non-word `word` may stand for."""
    stems = [
        f"{pos_tag}{stem}"
        for pos_tag, suffix in (("V", "ed"), ("V", "d"), ("N", "s"), ("N", "es"))
        if word.endswith(suffix)
        for stem in (word.removesuffix(suffix), re.sub(rf"(.)\1{suffix}$", r"\1", word))
    ]
    irregular = []
    for stem in dict.fromkeys(stems):
        lemma, *forms = _load_forms().get(stem, [""])
        regular_endings = ("ed",) if stem[0] == "V" else ("s",)
        if lemma and not any(form.endswith(regular_endings) for form in forms):
            irregular += [form for form in forms if not form.endswith(("ing", "s"))] or [lemma]
    return irregular


def is_word(word: str) -> bool:
    """Return whether `word` is an ordinary word, in any case."""
    word = word.lower()
    base = word if word in _NOT_POSSESSIVES else word.removesuffix("'s")
    return any(form in load_word_ranks() or form in _load_rare_words() for form in {word, base})


def is_known(word: str) -> bool:
    """Return whether `word` is an ordinary word or a name."""
    return is_word(word) or word.removesuffix("'s").capitalize() in load_names()


def get_listed_corrections(word: str) -> list[str]:
    """Return the corrections of the well-known misspelling `word`, also as a possessive."""
    stem = word if word in load_misspellings() else word.removesuffix("'s")
    return [
        correction + word[len(stem) :]
        for correction in load_misspellings().get(stem, "").split(",")
        if correction
    ]


@cache
def _group_by_length() -> dict[int, list[str]]:
    groups: dict[int, list[str]] = {}
    for word in load_word_ranks():
        groups.setdefault(len(word), []).append(word)
    return groups


@lru_cache(maxsize=10_000)
def find_similar_words(word: str) -> dict[str, float]:
    """Return words near `word`, with shares that favour close and frequent ones."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    max_distance = 1 if len(word) <= 4 else 2
    scores = {
        option: math.exp(-4.5 * distance - 2 * (option[0] != word[0]))
        / (load_word_ranks()[option] + 300) ** 0.8
        for length in range(len(word) - max_distance, len(word) + max_distance + 1)
        for option, distance, _ in process.extract(
            word,
            _group_by_length().get(length, []),
            scorer=OSA.distance,
            score_cutoff=max_distance,
            limit=8,
        )
    }
    for index in range(2, len(word) - 1):  # two words, run together
        rank = max(load_word_ranks().get(part, 10**6) for part in (word[:index], word[index:]))
        if (
            rank < 10_000
            and min(load_word_ranks()[word[:index]], load_word_ranks()[word[index:]]) < 60
        ):
            scores[f"{word[:index]} {word[index:]}"] = math.exp(-6) / (rank + 300) ** 0.8
    return {option: score / sum(scores.values()) for option, score in scores.items()}
