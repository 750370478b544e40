"""An English edit as lower-case tokens, and the word lists of `reasons.toml`."""

from dataclasses import dataclass

from gecfix.edits.words import split_word_texts
from gecfix.languages.en import lexicon
from gecfix.languages.explanation import EditExcerpt, load_reason_table


@dataclass(frozen=True)
class WordEdit:
    """The lower-case tokens of `excerpt`. `source` and `target` join theirs with spaces."""

    excerpt: EditExcerpt
    before: list[str]
    source: str
    target: str
    after: list[str]

    @classmethod
    def from_excerpt(cls, excerpt: EditExcerpt) -> WordEdit:
        """Tokenize `excerpt`. A trailing token that only changes case becomes context."""
        before, source, target, after = (
            split_word_texts(text.lower())
            for text in (excerpt.before, excerpt.source, excerpt.target, excerpt.after)
        )
        while source != target and source[-1:] == target[-1:]:
            after.insert(0, source.pop())
            target.pop()
        return cls(excerpt, before, " ".join(source), " ".join(target), after)

    @property
    def previous(self) -> str:
        return "".join(self.before[-1:])

    @property
    def following(self) -> str:
        return "".join(self.after[:1])


def is_in_class(word: str, class_name: str) -> bool:
    """Return whether `word`, or its lemma as a verb, is in the word list `class_name`."""
    words = load_reason_table("en").classes[class_name]
    return not words.isdisjoint((word, *lexicon.get_lemmas(word, "V")))
