"""A document's sentence, as its language's model reads it."""

from dataclasses import dataclass

from gecfix.languages.base import Language
from gecfix.markup.sentences import Sentence


@dataclass(slots=True, eq=False)
class ModelInput:
    """`text` is that of `sentence`, normalized for `language` at the same offsets."""

    sentence: Sentence
    language: Language
    text: str
