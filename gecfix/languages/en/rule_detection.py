"""Errors that rules detect from spelling: doubled words, a/an, and listed misspellings."""

from collections.abc import Iterator, Sequence

from gecfix.edits.edit import Edit
from gecfix.edits.instructions import InstructionTag
from gecfix.edits.words import Word
from gecfix.languages.en import lexicon
from gecfix.languages.en.articles import INDEFINITE, get_indefinite_article
from gecfix.languages.en.dependent_edits import NEXT_WORD
from gecfix.languages.en.function_words import (
    ARTICLES,
    AUXILIARIES,
    DETERMINERS,
    PREPOSITIONS,
    PRONOUNS,
)

MIN_LISTED_LENGTH = 4  # a shorter listed misspelling is as often an abbreviation
_MAY_REPEAT = frozenset("had that is do her in on to it you".split())
_NEVER_TWICE = {*ARTICLES, "and", "of", "be", "are", "with", "from", "will"}
# Before one of these, "a" is a letter or a label.
_NO_ARTICLE_BEFORE = AUXILIARIES | DETERMINERS | PREPOSITIONS | PRONOUNS
_NO_ARTICLE_BEFORE |= set("and or if equal unless also always only either else instead".split())


def detect_rule_flags(words: Sequence[Word]) -> Iterator[tuple[int, InstructionTag]]:
    """Yield the positions in `words` that are flagged whatever the tagger predicts."""
    texts, listed = ["", *(word.text for word in words), ""], lexicon.load_misspellings()
    for position, text in enumerate(texts[1:-1], 1):
        if text == texts[position - 1] and text in _NEVER_TWICE:
            yield position, InstructionTag.DELETE
        elif (len(text) >= MIN_LISTED_LENGTH and text.lower() in listed) or (
            text in INDEFINITE and _has_wrong_article(*texts[position - 1 : position + 2])
        ):
            yield position, InstructionTag.REPLACE


def _has_wrong_article(previous: str, article: str, following: str) -> bool:
    verb_or_plural = following.endswith("s") and lexicon.get_shared_pos_tags(
        following, following[:-1]
    )
    return (
        get_indefinite_article(following) not in (None, article)
        and following in lexicon.load_word_ranks()
        and not (following in _NO_ARTICLE_BEFORE or verb_or_plural)
        and previous.lower() not in ("the", "an", "-", "(")
    )


def is_confirmed_by_rule(sentence: str, edit: Edit) -> bool:
    """Return whether `edit` fixes "a" or "an" by sound, or deletes a doubled word."""
    source, following = sentence[edit.start : edit.end].lower(), NEXT_WORD.match(sentence, edit.end)
    if {source, edit.replacement.lower()} == set(INDEFINITE):
        expected = (
            following and lexicon.is_word(following[1]) and get_indefinite_article(following[1])
        )
        return expected == edit.replacement.lower()
    neighbours = (
        sentence[: edit.start].lower().split()[-1:] + sentence[edit.end :].lower().split()[:1]
    )
    return not edit.replacement and source.strip() in set(neighbours) - _MAY_REPEAT
