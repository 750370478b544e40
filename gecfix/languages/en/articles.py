"""Whether a word takes "a" or "an"."""

import re

INDEFINITE = ("a", "an")
_SILENT_H = re.compile(r"hour|honest|hono[u]?r|heir")
_SOUNDS_LIKE_CONSONANT = re.compile(
    r"uni(?![nmd])|unid[ir]|unanim|u[bkrstv][aeiou]|ukr|eu|ewe|one(?!r)|once"
)
_EITHER = re.compile(r"herb|histor|homage")
# The names of these letters start with a vowel, and English words do not start this way.
_SPELLED_OUT = re.compile(r"[hlmnx][^\Waeiouy]|[fr][^\Waeiouyhlr]|s[bdfgrsx]|x|[flr].$")


def may_be_spelled_out(word: str) -> bool:
    """Return whether `word` may be read by letter, as in "an nginx proxy"."""
    return bool(_SPELLED_OUT.match(word))


def get_indefinite_article(word: str) -> str | None:
    """Return "a" or "an" for `word`; None for abbreviations, and words that take either."""
    lower = word.lower()
    if (
        not re.fullmatch(r"[A-Za-z][a-z']+", word)
        or not re.search("[aeiouy]", lower)
        or _EITHER.match(lower)
        or may_be_spelled_out(lower)
    ):
        return None
    vowel = lower[0] in "aeiou" and not _SOUNDS_LIKE_CONSONANT.match(lower)
    return "an" if vowel or _SILENT_H.match(lower) else "a"
