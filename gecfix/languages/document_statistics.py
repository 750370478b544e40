"""Counts over a document, from which filters infer that a repeated form is intended."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from gecfix.markup.sentences import Sentence

_WORD = re.compile(r"[A-Za-z]+(?:'[a-z]+)?")
_NAME_PART = re.compile(r"[A-Z]?[a-z]+")
_LABEL = re.compile(r"(?:[\[`]|(?<!\*)\*)([A-Za-z]{1,30})(?:[\]*]| <)")
_SINGULAR = re.compile(r"\b([a-z]{1,30} [a-z]{1,30}s) (?:is|was|has|does)\b")
_CAPITAL_INSIDE = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")


class DocumentStatistics:
    """Lazy counts over `source` and its `sentences`. `dictionary` holds the user's words."""

    def __init__(
        self, source: str, sentences: Sequence[Sentence], dictionary: frozenset[str]
    ) -> None:
        self.source, self.sentences, self.dictionary = source, sentences, dictionary

    @cached_property
    def text(self) -> str:
        return "\n".join(sentence.mapped_text.text for sentence in self.sentences)

    @cached_property
    def words(self) -> Counter[str]:
        return Counter(_WORD.findall(self.text.lower().replace("’", "'")))

    @cached_property
    def word_pairs(self) -> Counter[tuple[str, str]]:
        return Counter(pairwise(_WORD.findall(self.text.lower().replace("’", "'"))))

    @cached_property
    def stems(self) -> Counter[str]:
        """Words without a final s, counted in code and labels too, where jargon is at home."""
        return Counter(word.lower().removesuffix("s") for word in _NAME_PART.findall(self.source))

    @cached_property
    def labels(self) -> frozenset[str]:
        """Words that are the whole text of a link, or in italics between asterisks."""
        return frozenset(_LABEL.findall(self.source))

    @cached_property
    def singulars(self) -> Counter[str]:
        """Two-word terms that end in s and take a singular verb, as "quantum mechanics" does."""
        return Counter(_SINGULAR.findall(self.text.lower()))

    @cached_property
    def capitalized(self) -> Counter[str]:
        """Words with a capital in mid-sentence, by their singular."""
        return Counter(word.removesuffix("s") for word in _CAPITAL_INSIDE.findall(self.text))

    @cached_property
    def characters(self) -> Counter[str]:
        return Counter(self.text)

    @cached_property
    def character_pairs(self) -> Counter[tuple[str, str]]:
        return Counter(zip(self.text, self.text[1:]))

    @cached_property
    def apostrophe(self) -> str:
        curly = sum(map(self.text.count, "’“"))
        return "’" if curly > sum(map(self.text.count, "'\"")) else "'"

    @cached_property
    def phrases(self) -> list[str]:
        """Dictionary entries that are not a single Latin word."""
        return [entry for entry in self.dictionary if not _WORD.fullmatch(entry)]
