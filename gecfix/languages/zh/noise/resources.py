"""Which Chinese characters and words get confused, from confusion sets and jieba's dictionary."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from jieba import posseg
from pypinyin import Style, lazy_pinyin, pinyin

from gecfix.edits.words import HAN_CHARACTER

NAME_POS_TAGS = ("nr", "ns", "nt")  # jieba's parts of speech
_COMMON_WORD_FREQUENCY = 20_000  # uses, by jieba's dictionary
FREQUENT_CHARACTER_COUNT = 1500  # how many of the commonest characters a learner has to hand
_FUZZY_PINYIN = (("zh", "z"), ("ch", "c"), ("sh", "s"), ("ng", "n"), ("v", "u"))
_FUZZY_INITIALS = str.maketrans("ptkqxclr", "bdgjjznn")


@cache
def get_pinyin(word: str) -> str:
    """Pinyin without tones."""
    return " ".join(lazy_pinyin(word))


@cache
def get_fuzzy_pinyin(word: str) -> str:
    """Pinyin without the distinctions that dialects and learners lose."""
    fuzzy = get_pinyin(word)
    for exact, merged in _FUZZY_PINYIN:
        fuzzy = fuzzy.replace(exact, merged)
    return fuzzy[:1].translate(_FUZZY_INITIALS) + fuzzy[1:]


def get_final_variants(character: str) -> list[str]:
    """Two syllables share one of these when their finals are a letter apart (bān, biān)."""
    syllable = get_pinyin(character).replace("ng", "n")
    return [
        syllable,
        *(syllable[:index] + syllable[index + 1 :] for index in range(1, len(syllable))),
    ]


def get_pos_tag(word: str) -> str:
    """Return jieba's POS tag for `word`."""
    return str(posseg.dt.word_tag_tab.get(word, ""))


def get_readings(character: str) -> list[str]:
    """The two commonest, as 地 is both "di" and "de"."""
    return pinyin(character, Style.NORMAL, heteronym=True)[0][:2]


@cache
def _get_final(character: str) -> str:
    return "".join(lazy_pinyin(character, Style.FINALS)).replace("ng", "n").replace("v", "u")


def _read_rows(directory: Path | None, pattern: str) -> Iterator[list[str]]:
    for path in sorted(directory.glob(pattern)) if directory else ():
        yield from (line.split() for line in path.read_text("utf-8").splitlines() if line.strip())


def _read_json_entries(directory: Path | None, pattern: str) -> Iterator[tuple[str, list[str]]]:
    for path in sorted(directory.glob(pattern)) if directory else ():
        yield from json.loads(path.read_bytes()).items()


def read_similar_shapes(directory: Path | None) -> dict[str, list[str]]:
    """For each character, those that look like it, the closest sets first."""
    shapes: dict[str, list[str]] = defaultdict(list)
    for row in _read_rows(directory, "*same_stroke*"):
        for character in row:
            shapes[character] += row
    for character, *others in _read_rows(directory, "similarcharacter*"):
        shapes[character] += "".join(others)
    return {key: [c for c in dict.fromkeys(row) if c != key] for key, row in shapes.items()}


def read_confusable_characters(directory: Path | None) -> dict[str, list[str]]:
    """Return listed confusions, and characters with the same final and a component (青, 情)."""
    list_similar_characters = [
        *read_similar_shapes(directory).items(),
        *_read_json_entries(directory, "*shape_confusion*.json"),
    ]
    pairs = {
        (a, b) for a, row in list_similar_characters for b in row if _get_final(a) == _get_final(b)
    }
    pairs |= {
        (a, b) for a, row in _read_json_entries(directory, "*prone_to_confusion*.json") for b in row
    }
    table: dict[str, list[str]] = defaultdict(list)
    for a, b in sorted(pairs | {(b, a) for a, b in pairs}):
        table[a] += [b] * (a != b)
    return dict(table)


class ChineseResources:
    """Lookups over character `counts`, jieba's `word_counts` and `confusion_directory`."""

    def __init__(
        self,
        counts: Counter[str],
        word_counts: dict[str, int],
        confusion_directory: Path | None,
    ) -> None:
        self.counts = Counter({c: n for c, n in counts.items() if HAN_CHARACTER.fullmatch(c)})
        self.word_counts = word_counts
        self.shapes, self.confusable_characters = (
            read_similar_shapes(confusion_directory),
            read_confusable_characters(confusion_directory),
        )
        self.by_pinyin: dict[str, list[str]] = defaultdict(list)
        self.by_fuzzy_pinyin: dict[str, list[str]] = defaultdict(list)
        self.words_by_character: dict[str, list[str]] = defaultdict(
            list
        )  # common words with a character
        for character in self.counts:
            self.by_pinyin[get_pinyin(character)].append(character)
            self.by_fuzzy_pinyin[get_fuzzy_pinyin(character)].append(character)
        self.by_final_variant: dict[str, list[str]] = defaultdict(list)
        for character, _ in self.counts.most_common(FREQUENT_CHARACTER_COUNT):
            for key in get_final_variants(character):
                self.by_final_variant[key].append(character)
        for word, count in word_counts.items():
            if len(word) == 2 and count >= 100:
                self.by_pinyin[get_pinyin(word)].append(word)
                if count >= 1000:
                    for character in word:
                        self.words_by_character[character].append(word)
        for row in _read_rows(confusion_directory, "*homophone_words*"):
            for word in row:
                if not word.isascii() and word not in self.by_pinyin[get_pinyin(word)]:
                    self.by_pinyin[get_pinyin(word)].append(word)
        # The commonest words of each part of speech, and under "" of all.
        self.common_words: dict[str, list[str]] = defaultdict(list)
        for word, count in word_counts.items():
            usable = (
                count >= _COMMON_WORD_FREQUENCY and len(word) <= 2 and word[0] not in "不没无未"
            )
            if usable and (pos_tag := get_pos_tag(word)) and not pos_tag.startswith(NAME_POS_TAGS):
                self.common_words[pos_tag[0]].append(word)
                self.common_words[""].append(word)
        self.measure_words = {
            noun: words for noun, *words in _read_rows(confusion_directory, "*measure_words*")
        }
        self.synonyms: dict[str, list[str]] = defaultdict(list)
        for _, *row in _read_rows(confusion_directory, "*synonyms*"):
            common = [word for word in row if word_counts.get(word, 0) >= 500 and len(word) <= 2]
            for word in common:
                self.synonyms[word] += [other for other in common if other != word]

    def list_similar_characters(self, character: str) -> list[str]:
        """Return the characters that sound or look like `character`."""
        return self.by_fuzzy_pinyin[get_fuzzy_pinyin(character)] + self.confusable_characters.get(
            character, []
        )
