"""Chinese words and their boundaries, from jieba's dictionary."""

from functools import lru_cache

import jieba

jieba.setLogLevel("WARNING")


@lru_cache(maxsize=1)  # a sentence's matches are tested consecutively
def find_word_boundaries(sentence: str) -> frozenset[int]:
    """Return the offsets in `sentence` at which a word starts or ends."""
    return frozenset((0, *(end for _, _, end in jieba.tokenize(sentence, HMM=False))))


def split_words(text: str) -> list[str]:
    """Return the words of `text`, without white space. Unknown words are inferred."""
    return [token for word in jieba.cut(text) for token in word.split()]


def load_word_frequencies() -> dict[str, int]:
    """Return the count of each dictionary word, and 0 for each prefix that is not a word."""
    jieba.initialize()
    frequencies: dict[str, int] = jieba.dt.FREQ
    return frequencies
