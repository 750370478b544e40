"""The `spacing` rule for English: a missing space after punctuation, or an extra one before it."""

import re
from collections.abc import Iterator

from gecfix.edits.edit import Edit
from gecfix.languages.en import lexicon
from gecfix.languages.en.function_words import (
    AUXILIARIES,
    CORE_PREPOSITIONS,
    DETERMINERS,
    PRONOUNS,
    split_word_set,
)

# Two words that one mark joins. Any other character next to them suggests a list or a name.
_JOINED_WORDS = re.compile(
    r"(?<!\S)(?P<left>[A-Za-z][a-z]*+(?:'[a-z]+)?)(?P<space> ?)(?P<mark>[,;.?!])"
    r"(?=(?P<right>[A-Za-z][a-z]*+(?:'[a-z]+)?)(?: |[,.?!](?: |$)|$))"
)
_SPACE_BEFORE_MARK = re.compile(
    r"(?<![^\s(\"])(?P<left>[A-Za-z][A-Za-z'-]*+) (?:,(?= [A-Za-z\d])|[.?!]$)"
)
_FUNCTION_WORDS = AUXILIARIES | CORE_PREPOSITIONS | DETERMINERS | PRONOUNS
_FUNCTION_WORDS |= split_word_set(
    "and but or so because although though if when while where why how then however also yet not "
    "now here please thanks thank yes well first second finally next therefore besides moreover "
    "sometimes today yesterday tomorrow maybe let hello hi"
)
# After these words, a separate mark is the subject of the sentence: "Use a , between items".
_BEFORE_MENTIONS = split_word_set(
    "a an the with by or and of to as is are use uses using type press character characters "
    "operator symbol comma dot period mark trailing leading single"
)


def find_spacing_edits(sentence: str) -> Iterator[Edit]:
    """Yield the edits that correct the spaces around the punctuation of `sentence`."""
    for match in _JOINED_WORDS.finditer(sentence):
        if _are_separate_words(match):
            yield Edit(match.start("space"), match.end("mark"), match["mark"] + " ")
    for match in _SPACE_BEFORE_MARK.finditer(sentence):
        if match["left"].lower() not in _BEFORE_MENTIONS and not _ends_command(match):
            yield Edit(match.end("left"), match.end(), match[0][-1])


def _are_separate_words(match: re.Match[str]) -> bool:
    left, right = match["left"], match["right"]
    if not all(map(_is_prose_word, (left, right))):
        return False
    is_right_function_word = right.lower().partition("'")[0] in _FUNCTION_WORDS
    if match["mark"] in ",;":
        # Without a function word, "read,write" may be the value of an option.
        return is_right_function_word or left.lower() in _FUNCTION_WORDS
    # A qualified name such as "errors.Is" or "time.Now" also has a capital after its dot.
    is_member_name = right.lower() in AUXILIARIES | {"all", "any", "now", "next", "with", "as"}
    return (
        right[0].isupper()
        and is_right_function_word
        and (
            match["mark"] != "."
            or (not is_member_name and (left.islower() or left.lower() in _FUNCTION_WORDS))
        )
    )


def _is_prose_word(word: str) -> bool:
    return word in ("a", "I") or (len(word) > 1 and lexicon.is_known(word))


def _ends_command(match: re.Match[str]) -> bool:
    """A final dot may be the current directory, as in "Run git add ."."""
    is_dot = match[0].endswith(".")
    is_command = match["left"] in split_word_set("add build install check run cd ls code init")
    return is_dot and (is_command or not lexicon.is_word(match["left"]))
