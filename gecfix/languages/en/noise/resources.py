"""The vocabulary and the real misspellings that English noise draws from."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from gecfix.edits.tags import split_inflection

_DERIVING = (
    "ly ally ily y ful less ness ity ment ion ation ive al ous ic ical ance ence ant ent able "
    "er or ist ism ize ty cy ce t e ing ed ure th"
).split()


class EnglishResources:
    """Lookups over the word `counts` and the misspellings in `confusion_directory`."""

    def __init__(self, counts: Counter[str], confusion_directory: Path | None) -> None:
        self.counts = counts
        self.common = {word for word, count in counts.items() if count >= 8 and word.isalpha()}
        self.misspellings: dict[str, list[str]] = defaultdict(list)
        for erroneous, correct in (
            _read_misspellings(confusion_directory) if confusion_directory else ()
        ):
            self.misspellings[correct].append(erroneous)
        self._families: dict[str, list[str]] = defaultdict(list)
        self._sorted, self._similar = sorted(self.common), dict[str, list[str]]()
        for word in self._sorted:
            for stem in _list_stems(word):
                self._families[stem].append(word)

    def get_derivations(self, word: str) -> list[str]:
        """Common words derived from the same stem: different, difference, differently."""
        return [
            other for stem in _list_stems(word) for other in self._families[stem] if other != word
        ]

    def find_similar_words(self, word: str) -> list[str]:
        """Common words that are spelt nearly the same, but are not its inflections."""
        if word not in self._similar:
            neighbours = process.extract(
                word, self._sorted, scorer=OSA.distance, score_cutoff=1 + (len(word) > 6), limit=20
            )
            self._similar[word] = [
                other
                for other, _, _ in neighbours
                if other[0] == word[0] and split_inflection(other)[1] != split_inflection(word)[1]
            ]
        return self._similar[word]


def _list_stems(word: str) -> list[str]:
    stems = [word, *(word.removesuffix(suffix) for suffix in _DERIVING if word.endswith(suffix))]
    return [stem for stem in stems if len(stem) >= 4]


def _read_misspellings(directory: Path) -> Iterator[tuple[str, str]]:
    """Lines are codespell's `wrong->right`, `wrong<TAB>right`, or TOEFL-Spell's five columns."""
    for path in sorted(directory.glob("*.t[xs][tv]")):
        for line in path.read_text("utf-8").lower().splitlines():
            fields = line.replace("->", "\t").split("\t")
            if len(fields) == 5:
                yield from [(fields[2], fields[4])] * 4  # seen in essays, so likelier
            elif len(fields) == 2:
                yield fields[0], fields[1].split(",")[0]
