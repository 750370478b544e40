"""The interface that each language package implements."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gecfix.edits.candidate import Candidate
from gecfix.edits.edit import Edit
from gecfix.edits.words import PLACEHOLDER
from gecfix.markup.non_prose import NON_PROSE
from gecfix.settings import Dialect, LanguageCode

if TYPE_CHECKING:
    from gecfix.edits.alignment import Change
    from gecfix.inference.runtime import Runtime
    from gecfix.languages.explanation import EditExcerpt
    from gecfix.languages.filters import EditFilter
    from gecfix.languages.noise.corrupter import Corrupter
    from gecfix.languages.noise.ngram_counts import NgramCounts
    from gecfix.languages.rule_classifier import TokenEdit
    from gecfix.messages import Message
    from gecfix.models.manifest import Model

type Engine = Callable[[Sequence[str]], list[list[Candidate]]]


class Language(ABC):
    """Everything that depends on the language of a sentence.

    Implementations import their modules inside the methods, so that a cached run loads no model
    or word list.

    Attributes:
        code: The ISO 639-1 code that options, recipes and manifests use.
        word_separator: The text between two words or sentences.
        default_m2_metric: The `--metric` of `gecfix evaluate` for M2 gold data.
    """

    code: LanguageCode
    word_separator: str
    default_m2_metric: str

    @abstractmethod
    def uses_script(self, sentence: str) -> bool:
        """Return whether `sentence` is mainly in this language's script."""

    @abstractmethod
    def matches_sentence(self, sentence: str, block_text: str) -> bool:
        """Return whether `sentence`, which passed `uses_script`, is in this language.

        Args:
            sentence: The sentence, with placeholders for markup.
            block_text: The paragraph or other block that contains it.
        """

    def normalize_quotes(self, text: str) -> str:
        """Return `text` with the quotation marks that the models read, at the same offsets."""
        return text

    def normalize_for_model(self, sentence: str) -> str:
        """Return a training `sentence` as the plain-text reader would pass it to a model."""
        sentence = NON_PROSE.sub(PLACEHOLDER, unicodedata.normalize("NFC", sentence))
        return self.normalize_quotes(" ".join(sentence.split()))

    @abstractmethod
    def join_tokens(self, tokens: Sequence[str]) -> str:
        """Return the running text for the `tokens` of an M2 sentence."""

    @abstractmethod
    def align_tokens(self, source: Sequence[str], target: Sequence[str]) -> list[Change]:
        """Return the smallest changes that turn the `source` tokens into the `target` tokens."""

    @abstractmethod
    def classify_edit(self, edit: TokenEdit) -> str:
        """Return the rule name for an `edit` that no language-independent rule covers."""

    @abstractmethod
    def find_reason(self, excerpt: EditExcerpt) -> Message | None:
        """Return why the edit of `excerpt` is needed, or None if that is not known."""

    @abstractmethod
    def find_spacing_edits(self, sentence: str) -> Iterable[Edit]:
        """Return the edits of the `spacing` rule for `sentence`."""

    def is_whole_word(self, sentence: str, start: int, end: int) -> bool:
        """Return whether `start` and `end` split no word of a script that has no spaces."""
        return True

    def is_project_term(self, word: str, occurs_in_code: bool) -> bool:
        """Return whether the repeated, lower-case `word` belongs in a project's word list.

        A word that `occurs_in_code` is less likely to be a typo.
        """
        return False

    def get_dialect_spellings(self, dialect: Dialect) -> Mapping[str, str]:
        """Return the spelling in `dialect` for each lower-case word of another dialect."""
        return {}

    @abstractmethod
    def get_filters(self) -> Mapping[str, EditFilter]:
        """Return this language's filters by name, besides those that all languages share."""

    @abstractmethod
    def create_engine(self, model: Model, runtime: Runtime) -> Engine:
        """Load `model` on `runtime`, and return a function from sentences to their candidates."""

    @abstractmethod
    def create_corrupter(
        self,
        ngram_counts: NgramCounts,
        confusion_directory: Path | None,
    ) -> Corrupter[Any]:
        """Build the generator of synthetic errors.

        Args:
            ngram_counts: Word and word-pair frequencies in clean text.
            confusion_directory: The recipe's `confusions`, if it has one.
        """
