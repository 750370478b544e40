"""Chinese words from jieba's dictionary, without importing jieba or building its prefix table."""

import re
from functools import cache
from importlib.metadata import distribution
from typing import NamedTuple

# Entries with a frequency under 4, which include many misspellings and fragments, are left out.
_FREQUENT_ENTRY = re.compile(r"^(\S{2,8}) (\d\d+|[4-9]) (v?)", re.MULTILINE)


class Entry(NamedTuple):
    """A word's count in jieba's corpus, and whether it is tagged as a verb."""

    frequency: int
    is_verb: bool


@cache
def load_dictionary() -> dict[str, Entry]:
    """Return the entry of each word of two to eight characters."""
    text = distribution("jieba").locate_file("jieba/dict.txt").read_text("utf-8")
    return {m[1]: Entry(int(m[2]), bool(m[3])) for m in _FREQUENT_ENTRY.finditer(text)}
