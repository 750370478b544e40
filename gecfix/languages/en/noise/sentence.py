"""A clean English sentence with approximate POS tags, and builders of its corruptions."""

from collections.abc import Iterator
from functools import cache
from random import Random

import lemminflect

from gecfix.edits.edit import Edit
from gecfix.edits.words import match_case, split_words
from gecfix.languages.en import function_words
from gecfix.languages.en.function_words import split_word_set
from gecfix.languages.en.noise.resources import EnglishResources
from gecfix.languages.noise.corrupter import Corruption

# The shared classes, and the contractions and variants that only noise needs.
POSSESSIVES = function_words.POSSESSIVE_DETERMINERS
ARTICLES, PREPOSITIONS = function_words.ARTICLES, function_words.CORE_PREPOSITIONS
SUBJECTS, OBJECTS = function_words.SUBJECT_PRONOUNS, function_words.OBJECT_PRONOUNS
DETERMINERS = function_words.DETERMINERS - {"that", "two", "three"}
BE = function_words.BE_FORMS | split_word_set("i'm it's you're we're they're he's she's")
HAVE = function_words.HAVE_FORMS | split_word_set("i've we've you've they've haven't hasn't")
MODALS = function_words.MODALS | split_word_set(
    "do does did can't won't don't doesn't didn't couldn't wouldn't shouldn't "
    "i'll we'll you'll let's"
)
ADVERBS = split_word_set(
    "also always never often usually sometimes really just still already only not even"
)
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | SUBJECTS | OBJECTS | BE | HAVE | MODALS | ADVERBS
FUNCTION_WORDS |= split_word_set(
    "and but or so because although though if when while that which where there here what how why "
    "then up out very too well now one"
)


@cache
def get_lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """Return the lemmas of `word`, by POS tag."""
    return {} if word in FUNCTION_WORDS else dict(lemminflect.getAllLemmas(word))


@cache
def get_inflections(word: str, pos_tag: str) -> dict[str, str]:
    """Return each inflection of `word` as a `pos_tag`, by Penn Treebank tag."""
    inflections = lemminflect.getAllInflections(get_lemmas(word).get(pos_tag, [word])[0], pos_tag)
    result = {tag: spellings[0] for tag, spellings in inflections.items()}
    if "VBD" in result:
        result.setdefault("VBN", result["VBD"])
    return result


class EnglishSentence:
    """The tokens of `text`. Indexes outside the sentence give empty strings."""

    def __init__(self, text: str, rng: Random, resources: EnglishResources) -> None:
        self.text, self.rng, self.resources = text, rng, resources
        self.words = split_words(text)
        self.lower = [word.text.lower() for word in self.words]
        self.pos_tags: list[str] = []
        for index in range(len(self.words)):
            self.pos_tags.append(self._guess_pos_tag(index))

    def __iter__(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.lower)

    def get_word(self, index: int) -> str:
        """Return the lower-case token at `index`."""
        return self.lower[index] if 0 <= index < len(self.lower) else ""

    def get_pos_tag(self, index: int) -> str:
        """Return the POS tag of the token at `index`."""
        return self.pos_tags[index] if 0 <= index < len(self.pos_tags) else ""

    def get_previous_word(self, index: int) -> str:
        """Return the word before `index`, skipping adverbs."""
        index -= 1
        while self.get_word(index) in ADVERBS or self.get_pos_tag(index) == "ADV":
            index -= 1
        return self.get_word(index)

    def starts_sentence(self, index: int) -> bool:
        """Return whether the token at `index` opens a sentence."""
        return index == 0 or self.get_word(index - 1) in ".?!"

    def is_name(self, index: int) -> bool:
        """Return whether the token at `index` is capitalized in mid-sentence."""
        return self.words[index].text != self.lower[index] and not self.starts_sentence(index)

    def _guess_pos_tag(self, index: int) -> str:
        """Use the neighbouring words only: a wrong tag still yields a plausible error."""
        word, before, after = (
            self.lower[index],
            self.get_previous_word(index),
            self.get_word(index + 1),
        )
        options = [] if self.is_name(index) else list(get_lemmas(word))
        if len(options) < 2:
            return options[0] if options else ""
        if "ADJ" in options and ("NOUN" in get_lemmas(after) or before in BE or before == "very"):
            order = "ADJ"
        elif before in SUBJECTS | MODALS | {"to", "that", "which"}:
            order = "VERB ADJ NOUN"
        elif word.endswith(("ed", "ing")) and before not in DETERMINERS:
            order = "VERB ADJ"
        elif before in DETERMINERS | PREPOSITIONS or self.get_pos_tag(index - 1) in ("ADJ", "VERB"):
            order = "NOUN ADV ADJ"
        elif after in DETERMINERS | OBJECTS or (index and self.is_name(index - 1)):
            order = "VERB ADV NOUN"
        else:
            order = "ADV NOUN ADJ"
        return next((pos_tag for pos_tag in order.split() if pos_tag in options), options[0])

    def replace(
        self, index: int, replacement: str, weight: float = 1.0, length: int = 1
    ) -> Corruption:
        """Replace `length` tokens from `index` with `replacement`, keeping a capital."""
        first, last = self.words[index], self.words[index + length - 1]
        replacement = match_case(
            replacement, "A" if index == 0 and first.text == "I" else first.text
        )
        return Corruption(Edit(first.start, last.end, replacement), weight)

    def delete(self, index: int, weight: float = 1.0) -> Corruption:
        """Delete the token at `index`, with one of its spaces."""
        word = self.words[index]
        if index == 0 and len(self.words) > 1:
            following = self.words[1]
            return Corruption(Edit(0, following.end, match_case(following.text, word.text)), weight)
        start = word.start - (self.text[word.start - 1] == " ")
        if start == word.start and word.text.isalpha() and self.text[word.end :].startswith(" "):
            return Corruption(Edit(start, word.end + 1, ""), weight)
        return Corruption(Edit(start, word.end, ""), weight)

    def insert(self, index: int, replacement: str, weight: float = 1.0) -> Corruption:
        """Insert the word `replacement` before `index`, or the mark after the previous token."""
        word = self.words[index]
        if not replacement[0].isalpha():
            end = self.words[index - 1].end
            return Corruption(Edit(end, end, replacement), weight)
        if index == 0:
            return self.replace(0, f"{replacement} {self.lower[0]}", weight)
        return Corruption(Edit(word.start, word.start, replacement + " "), weight)

    def choose_word(self, options: str) -> str:
        """Return one of `options`, in which a repeated word is likelier and _ is a space."""
        return self.rng.choice(options.split()).replace("_", " ")

    def replace_from_table(
        self, table: dict[str, str], weight: float = 1.0
    ) -> Iterator[Corruption]:
        """Replace words, or pairs of words, that are keys of `table`."""
        for index, word in self:
            for length, key in enumerate((word, f"{word} {self.get_word(index + 1)}"), 1):
                if key in table and (not self.is_name(index) or word == "i"):
                    yield self.replace(index, self.choose_word(table[key]), weight, length)
