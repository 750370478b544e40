"""Edits that an English edit makes necessary: a capital, or another indefinite article."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gecfix.edits.edit import Edit, apply_edits
from gecfix.edits.words import match_case
from gecfix.languages.en import lexicon
from gecfix.languages.en.articles import get_indefinite_article

NEXT_WORD = re.compile(r" ?([A-Za-z][a-z']*)\b")
_ARTICLE_BEFORE = re.compile(r"(?<![\w'-])(?:an?|An|^A)(?= )")
_MAX_COMMON_WORD_RANK = 1500  # a more frequent word is lower-cased even if it is also a name


def add_capital(sentence: str, edit: Edit) -> Edit:
    """Extend `edit` over the next word of `sentence`, if it moves a sentence start."""
    source, replacement = sentence[edit.start : edit.end], edit.replacement
    following = NEXT_WORD.match(sentence, edit.end)
    if not following:
        return edit
    word = following[1]
    had_stop, has_stop = (text.strip()[-1:] in (".", "?", "!") for text in (source, replacement))
    if (has_stop and not had_stop) or (
        edit.start == 0 and not replacement and source[:1].isupper()
    ):
        recased = word[0].upper() + word[1:]
    elif (had_stop and not has_stop) or (edit.start == edit.end == 0):
        is_name = word.split("'")[0] == "I" or (
            lexicon.load_word_ranks().get(word.lower(), 10**6) > _MAX_COMMON_WORD_RANK
            and word in lexicon.load_names()
        )
        recased = word if is_name or not lexicon.is_word(word) else word.lower()
    else:
        return edit
    if recased == word:
        return edit
    return replace(
        edit,
        end=following.end(),
        replacement=replacement + following[0].removesuffix(word) + recased,
    )


def add_article_edits(sentence: str, edits: Sequence[Edit]) -> list[Edit]:
    """Return `edits`, and an edit of each "a" or "an" whose following sound they change."""
    completed = list(edits)
    for edit in edits:
        article = _ARTICLE_BEFORE.search(sentence, max(edit.start - 3, 0), edit.start + 1)
        if not article or article.end() > edit.start:
            continue
        following = NEXT_WORD.match(apply_edits(sentence, [edit]), article.end())
        is_known = following and lexicon.is_word(following[1])
        expected = following and is_known and get_indefinite_article(following[1])
        if expected and expected != article[0].lower():
            article_edit = Edit(*article.span(), match_case(expected, article[0]))
            completed += [article_edit] * (not any(map(article_edit.overlaps, completed)))
    return sorted(completed)
