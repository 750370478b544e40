"""Words that are wrong, missing or not needed."""

from collections.abc import Iterator

from gecfix.edits.edit import Edit
from gecfix.languages.noise.corrupter import Corruption, sample_items
from gecfix.languages.zh.noise.resources import get_pos_tag
from gecfix.languages.zh.noise.sentence import ChineseSentence, SegmentedWord

_MEASURE_WORDS = "个个个个只条件张本位种次篇座份场些部家名项段首辆台"
_NUMBERS = "一二两三四五六七八九十几这那每哪"
_OFTEN_MISSING = {
    **dict.fromkeys("的 了 是 在 会 到 地 得 上 中 里".split(), 1.0),
    **dict.fromkeys(
        "能 要 有 都 就 也 对 把 被 给 和 着 过 来 去 为 从 让 个 时 于 很".split(), 0.6
    ),
    **dict.fromkeys(
        "我 他 我们 他们 这 人 而 还 才 所 的话 的时候 时候 可以 一个 来说 下 出 用".split(), 0.3
    ),
}
_CONFUSED = (
    "对 给 向 为 跟, 在 从 到 于, 把 被 让 对, 不 没 没有, 和 跟 而 也, 了 过 着 的, 能 会 要 "
    "可以, 才 就 都 也, 又 再 还 也, 很 太 更 最 真, 是 有 在, 上 里 中 下, 来 去, 二 两, 或者 "
    "还是, 因为 为了 所以, 但是 而且 所以 而, 对于 关于 对, 以后 后来 然后, 做 作 当, 那 哪 这, 吗 "
    "呢 吧, 他 她 它, 他们 它们, 时间 时候, 知道 认识 了解, 认为 以为, 经过 通过, 由 从 被, 以 用 "
    "为, 在 再, 即使 虽然 如果, 只有 只要, 多 大 高, 少 小 低, 有点 一点, 怎么 什么 怎么样, 变 "
    "变得 变成 成为, 不管 尽管, 看 看到 见, 使 让 给, 及 和 即, 已 以, 须 需, 像 象 向, 到 倒 道, "
    "是 时 事, 有 由 又"
)
_CONFUSIONS: dict[str, list[str]] = {}
for _group in _CONFUSED.split(", "):
    for _word in _group.split():
        _CONFUSIONS.setdefault(_word, []).extend(w for w in _group.split() if w != _word)
# What learners add after, and before, a word of each part of speech.
_EXTRA_AFTER = {
    "v": "了 了 了 的 着 到 过 得 在",
    "n": "的 的 们 是 上 里 中",
    "a": "的 的 了 地",
    "d": "是 的 地",
    "r": "的 是",
}
_EXTRA_BEFORE = {
    "v": "是 会 要 有 就 在 能 被 都 来 去 也 所",
    "a": "是 是 很 很 有",
    "n": "在 对 个",
    "t": "在",
    "r": "在 对 而",
}
_INSERTED_WORDS = (
    "的 的 的 了 有 有 多 要 也 就 都 还 所 会 来 想 很 一 一个 这 我 人 和 为 做 更".split()
)
CONNECTIVES = frozenset(
    "就 都 也 还 才 会 要 能 有 是 而 却 又 再 而且 但是 所以 因为 如果 虽然 不但 不仅 的话 来说 "
    "之一 可以 应该 时候 方面 一样 以后 这 我 他 她 我们 他们 自己".split()
)


def corrupt_measure_word(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Replace or drop a measure word."""
    for word, noun in sentence.iterate_adjacent_words():
        index = word.end - 1
        if (
            index
            and sentence.text[index - 1] in _NUMBERS
            and sentence.text[index] in _MEASURE_WORDS
        ):
            correct = sentence.resources.measure_words.get(noun.text, [sentence.text[index]])
            erroneous = sentence.rng.choice(
                ["", "", *(other for other in _MEASURE_WORDS if other not in correct)]
            )
            yield Corruption(
                Edit(index, index + 1, erroneous), 0.3 if sentence.text[index] == "个" else 1
            )


def replace_function_word(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Use a function word that learners confuse with the correct one."""
    for word in sentence.words:
        if word.text in _CONFUSIONS:
            yield word.replace(
                sentence.rng.choice(_CONFUSIONS[word.text]), 0.2 if word.text == "的" else 1
            )


def replace_with_synonym(sentence: ChineseSentence) -> Iterator[Corruption]:
    """A near synonym, or a word that shares a character with the right one."""
    resources = sentence.resources
    for word in sample_items(sentence.rng, sentence.words):
        if word.pos_tag[0] in "vna":
            yield from sentence.replace_from_options(
                word, resources.synonyms[word.text], resources.word_counts, 0.5
            )
            if len(word.text) == 2:
                sharing = resources.words_by_character[sentence.rng.choice(word.text)]
                yield from sentence.replace_from_options(word, sharing, resources.word_counts, 0.7)


def replace_with_related_word(sentence: ChineseSentence) -> Iterator[Corruption]:
    """A word of the same part of speech, with one of the same characters."""
    for word in sample_items(sentence.rng, sentence.words):
        if word.pos_tag[0] in "vnadc":
            related_words = (
                other
                for character in word.text
                for other in sentence.resources.words_by_character[character]
            )
            options = [
                other for other in related_words if get_pos_tag(other)[:1] == word.pos_tag[0]
            ]
            yield from sentence.replace_from_options(word, options, sentence.resources.word_counts)


def replace_with_common_word(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Any very common word of the same part of speech."""
    for word in sample_items(sentence.rng, sentence.words):
        if word.pos_tag[0] in "vadcpufq":
            options = sentence.resources.common_words[word.pos_tag[0]]
            yield from sentence.replace_from_options(word, options, sentence.resources.word_counts)


def truncate_word(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Half of a word, where that half is a word too."""
    for word in sentence.words:
        for half in word.text if len(word.text) == 2 else ():
            standalone_ratio = sentence.resources.word_counts.get(half, 0) / max(
                sentence.resources.counts[half], 1
            )
            yield word.replace(half, min(standalone_ratio, 1) / 2)


def delete_connective(sentence: ChineseSentence) -> Iterator[Corruption]:
    """The adverbs, conjunctions and subjects that hold clauses together."""
    return (word.replace("") for word in sentence.words if word.text in CONNECTIVES)


def delete_function_word(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Drop a word, most often a particle or preposition."""
    for word in sentence.words:
        yield word.replace("", _OFTEN_MISSING.get(word.text, 0.04 if len(word.text) <= 2 else 0))


def delete_content_word(sentence: ChineseSentence) -> Iterator[Corruption]:
    """A verb, adverb or conjunction that is common enough to be guessed from its context."""
    for word in sentence.words:
        if word.pos_tag[0] in "vdcp" and sentence.resources.word_counts.get(word.text, 0) >= 10_000:
            yield word.replace("", 1 if len(word.text) == 1 else 0.5)


def delete_character(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Drop one character of a word."""
    for word in sentence.words:
        if len(word.text) > 1:
            index = sentence.rng.randrange(word.start, word.end)
            yield Corruption(Edit(index, index + 1, ""))


def insert_function_word(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Add a function word or a synonym beside a word."""
    for word in sentence.words:
        if after := _EXTRA_AFTER.get(word.pos_tag[0]):
            yield Corruption(Edit(word.end, word.end, sentence.rng.choice(after.split())))
        if before := _EXTRA_BEFORE.get(word.pos_tag[0]):
            yield Corruption(Edit(word.start, word.start, sentence.rng.choice(before.split())))
        if synonyms := sentence.resources.synonyms[word.text]:
            yield Corruption(Edit(word.end, word.end, sentence.rng.choice(synonyms)), 0.3)


def insert_unrelated_word(sentence: ChineseSentence) -> Iterator[Corruption]:
    """A common word, or one from elsewhere in the sentence, where it adds nothing."""
    for word in sample_items(sentence.rng, sentence.words, 3):
        other = sentence.rng.choice(sentence.words)
        inserted = (
            sentence.rng.choice(_INSERTED_WORDS) if sentence.rng.random() < 0.6 else other.text
        )
        if len(inserted) <= 2 and inserted != word.text:
            yield Corruption(Edit(word.start, word.start, inserted))


def insert_redundant_word(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Any very common word, one that says the same as its neighbour, or one said before."""
    resources = sentence.resources
    for word in sample_items(sentence.rng, sentence.words):
        gap = SegmentedWord("", sentence.rng.choice((word.start, word.end)), "")
        yield from sentence.replace_from_options(
            gap, resources.common_words[""], resources.word_counts
        )
        yield from sentence.replace_from_options(
            gap, resources.synonyms[word.text], resources.word_counts, 0.4
        )
        earlier_words = [
            other.text for other in sentence.words if other.pos_tag[0] in "rndcp" and other != word
        ]
        yield from sentence.replace_from_options(gap, earlier_words, resources.word_counts, 0.3)


def expand_character(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Replace a character with a two-character word that contains it."""
    for character in sentence.sample_characters():
        yield from sentence.replace_from_options(
            character,
            sentence.resources.words_by_character[character.text],
            sentence.resources.word_counts,
        )
