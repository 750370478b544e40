"""Distinguish English from code and from other languages in the Latin script."""

import re

from gecfix.languages.en import lexicon

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_CODE_MARKS = re.compile(r"[={}|\\^<>]|&&|::|\w\(|;\s*$")
_ENGLISH = frozenset(
    "the and is are of to you it that this with for have has be not we they he she my your can "
    "will i if or on at by from what were been would there".split()
)
_FOREIGN = frozenset(
    "der die das und ist ich nicht ein eine mit auf für sie wir zu le la les des est et un une je "
    "vous nous pas que qui du dans pour sur el los las es y en una por con para del se il di che "
    "non è per sono de da um uma não het een van ik niet och att det är jag og er et ut ad".split()
)


def is_english(sentence: str) -> bool:
    """Return whether the function words and the vocabulary of `sentence` are English."""
    words = _WORD.findall(sentence)
    if not words or 3 * len(_CODE_MARKS.findall(sentence)) > len(words):
        return False
    lower = [word.lower() for word in words]
    english, foreign = (sum(word in known for word in lower) for known in (_ENGLISH, _FOREIGN))
    if english > foreign and 5 * english >= len(words):
        return True
    if foreign > max(english, 1):
        return False
    plain = [
        word
        for index, word in enumerate(words)
        if word.islower() or not index or not word.isascii()
    ]
    unknown = sum(
        not lexicon.is_known(w) and w.lower() not in lexicon.load_misspellings() for w in plain
    )
    return unknown <= english or 3 * (unknown + foreign - english) < len(words)
