"""Candidates from the word lists, for words that do not exist."""

import re
from collections.abc import Iterator

from gecfix.edits.candidate import Candidate
from gecfix.edits.edit import Edit
from gecfix.edits.words import match_case
from gecfix.languages.en import lexicon
from gecfix.languages.instructgec import FlaggedSentence

_MAX_SPELLINGS = 2  # candidates per word
_MIN_SHARE = 0.15  # of a word's options, for any but the best
_PREFIX = re.compile("(?:co|de|re|un|non|pre|sub|mis|semi|anti|auto|meta|multi|inter|super)(.{4,})")
_SUFFIX = re.compile("(.{4,}?)(?:ally|ly|al|er|or|able|ness|less|ish|i[sz](?:e|ed|ing|ation))s?")


def is_regular_coinage(word: str) -> bool:
    """Return whether `word` is derived regularly from common words, as jargon often is."""
    common = lexicon.load_word_ranks()
    prefixed, suffixed = _PREFIX.fullmatch(word), _SUFFIX.fullmatch(word)
    return bool(
        (prefixed and prefixed[1] in common)
        or (suffixed and any(lexicon.is_word(suffixed[1] + end) for end in ("", "e", "ion")))
        or any(word[:cut] in common and word[cut:] in common for cut in range(4, len(word) - 3))
    )


def is_misspelled(word: str) -> bool:
    """Return whether `word` has the form of an ordinary word, but is in no word list."""
    plain = word.isascii() and word.replace("'", "").isalpha() and word[1:].islower()
    return plain and not lexicon.is_known(word)


def propose_spellings(sentence: FlaggedSentence, flag_threshold: float) -> Iterator[Candidate]:
    """Yield corrections of each non-word that is listed, or flagged from `flag_threshold` up."""
    for position, (text, start, end) in enumerate(sentence.words, 1):
        word = text.lower()
        listed = lexicon.get_listed_corrections(word)
        is_flagged = sentence.tagging.changes[position] >= flag_threshold
        if not (listed or is_flagged) or not is_misspelled(text):
            continue
        shares = dict.fromkeys(listed or lexicon.list_irregular_forms(word), 1.0)
        shares = shares or lexicon.find_similar_words(word)
        predictions = sentence.tagging.replacements.get(position, {})
        ranked = sorted(shares, key=lambda option: -shares[option] - predictions.get(option, 0))
        for option in ranked[:_MAX_SPELLINGS]:
            share = shares[option] / sum(shares.values())
            if share < _MIN_SHARE and option != ranked[0]:
                continue
            is_name = not lexicon.is_word(option) and option.capitalize() in lexicon.load_names()
            replacement = match_case(option.capitalize() if is_name else option, text)
            candidate = Candidate([Edit(start, end, replacement)], {"listed": float(bool(listed))})
            candidate.set_probabilities(word_list=share)
            yield candidate
