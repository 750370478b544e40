"""Split a sentence into the words that models tag: one piece of code for training and serving."""

import re
from typing import NamedTuple

PLACEHOLDER = "\ufffc"  # stands for code, maths, URLs and the like
HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HAN_CHARACTER = re.compile(f"[{HAN}]")

_LETTER = rf"(?:[^\W{HAN}]|{PLACEHOLDER})"
_WORD = re.compile(rf"{_LETTER}+(?:'{_LETTER}+)*|\S")


class Word(NamedTuple):
    """A word, a punctuation mark or one Chinese character."""

    text: str
    start: int
    end: int


def split_words(sentence: str) -> list[Word]:
    """Return the tokens of `sentence`, with their offsets."""
    return [Word(match[0], *match.span()) for match in _WORD.finditer(sentence)]


def split_word_texts(sentence: str) -> list[str]:
    """Return the tokens of `sentence`."""
    return _WORD.findall(sentence)


def match_case(word: str, template: str) -> str:
    """Give `word` the initial capital of `template`, if it has one."""
    if word == "i" or word.startswith("i'") or (template[:1].isupper() and template != "I"):
        return word[:1].upper() + word[1:]
    return word
