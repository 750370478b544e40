"""The tagger's own corrections: its likely tags, spelled out as edits."""

from collections.abc import Iterator, Sequence

import numpy as np

from gecfix.edits.edit import Edit
from gecfix.edits.tags import FORMS, Tag, get_replacement_tag, split_inflection
from gecfix.edits.words import Word, match_case
from gecfix.inference.tagging import OTHER_WORD, Tagging
from gecfix.languages.en import lexicon

_MIN_PROBABILITY = 0.1  # of a tag, for it to become a candidate
_CERTAIN_ERROR_PROBABILITY = 0.5  # from here up, BART runs even if no single step is likely


def score_best_step(words: Sequence[Word], tagging: Tagging) -> float:
    """Return the probability of the best single correction of `words` in `tagging`."""
    tags, gaps = tagging.tags.copy(), tagging.gaps.copy()
    # A line that only lacks its full stop, and perhaps its capital, is likely a heading.
    tags[:, Tag.KEEP] = gaps[-1] = 0
    if words and words[-1].text not in ".?!":
        tags[1, Tag.CAPITAL] = 0
    if (error_probability := max(tags.sum(1).max(), gaps.max())) >= _CERTAIN_ERROR_PROBABILITY:
        return float(error_probability)
    for position, predictions in tagging.replacements.items():
        if lexicon.is_known(words[position - 1].text):  # for any other, the word lists propose
            tags[position, Tag.REPLACE] *= max(predictions.values())
    for position, predictions in tagging.insertions.items():
        gaps[position] *= max(predictions.values())
    return float(max(tags.max(), gaps.max()))


def propose_tagger_edits(sentence: str, words: Sequence[Word], tagging: Tagging) -> Iterator[Edit]:
    """Yield an edit of `sentence` for each likely tag and insertion in `tagging`."""
    for position, tag in np.argwhere(tagging.tags >= _MIN_PROBABILITY).tolist():
        if tag == Tag.KEEP:
            continue
        text, start, end = words[position - 1]
        following = words[position] if position < len(words) else None
        if tag == Tag.DELETE:
            spaced = sentence[start - 1 : start] == " " and not sentence[end : end + 1].isalnum()
            yield Edit(start - spaced, end, " " if text == "-" else "")
        elif tag == Tag.JOIN and following and tagging.tags[position + 1, tag] >= _MIN_PROBABILITY:
            if lexicon.is_word(text + following.text):
                yield Edit(start, following.end, text + following.text.lower())
        elif tag == Tag.MOVE and following and tagging.tags[position + 1, tag] >= _MIN_PROBABILITY:
            if position > 1 and text.isalpha() and following.text.isalpha():
                yield Edit(start, following.end, f"{following.text} {text}")
        else:
            yield from (
                Edit(start, end, replacement)
                for replacement in _list_replacements(text, Tag(tag), tagging, position)
            )
    for position, predictions in tagging.insertions.items():
        replacement = next(iter(predictions))
        if (
            replacement != OTHER_WORD
            and tagging.gaps[position] * predictions[replacement] >= _MIN_PROBABILITY
        ):
            offset = words[position - 1].end if position else 0
            if replacement == "-" and 0 < position < len(words):
                yield Edit(offset, words[position].start, replacement)
            elif replacement[0].isalpha():
                yield Edit(
                    offset,
                    offset,
                    f" {match_case(replacement, '')}"
                    if position
                    else f"{replacement.capitalize()} ",
                )
            elif position:
                yield Edit(offset, offset, replacement)


def _list_replacements(word: str, tag: Tag, tagging: Tagging, position: int) -> list[str]:
    lower = word.lower()
    if tag == Tag.CAPITAL:
        return [word[0].upper() + word[1:]]
    if tag == Tag.LOWER:
        return [lower]
    if tag == Tag.POSSESSIVE:
        return [word + "'s"]
    if tag == Tag.REPLACE:
        options = [
            replacement
            for replacement in list(tagging.replacements.get(position, ()))[:1]
            if replacement != OTHER_WORD
        ]
    else:
        options = [
            replacement
            for replacement in _expand_tag(lower, tag)
            if all(map(lexicon.is_word, replacement.split()))
        ]
        options.sort(
            key=lambda replacement: max(
                lexicon.load_word_ranks().get(part, 10**6) for part in replacement.split()
            )
        )
    return [match_case(replacement, word) for replacement in options[:1]]


def _expand_tag(word: str, tag: Tag) -> list[str]:
    """Return every spelling that `tag` could give `word`, including non-words."""
    if not word[0].isalpha():
        return []
    if tag == Tag.SPLIT:
        return [f"{word[:index]} {word[index:]}" for index in range(1, len(word) - 1)]
    if tag == Tag.APOSTROPHE:
        if "'" in word:
            return [word.replace("'", "")]
        return [f"{word[:index]}'{word[index:]}" for index in (-1, -2) if len(word) > -index]
    if tag not in FORMS:
        return []
    stem = split_inflection(word)[1]
    bases = (stem, stem + "e", stem + stem[-1:], stem + stem[-1:] + "e", stem[:-1] + "y")
    forms = (base + suffix for base in bases for suffix in ("", "s", "d", "ed", "ing"))
    return [
        replacement
        for replacement in forms
        if get_replacement_tag(word, replacement) == tag
        and lexicon.get_shared_pos_tags(word, replacement)
    ]
