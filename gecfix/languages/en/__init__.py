"""English: InstructGEC, word lists, filters and noise."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gecfix.edits.detokenize import detokenize
from gecfix.edits.edit import Edit
from gecfix.languages.base import Engine, Language
from gecfix.settings import Dialect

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

_STRAIGHT_QUOTES = str.maketrans("’‘“”", "''\"\"")


class English(Language):
    """English. It is last in detection order, so it accepts any script."""

    code, word_separator, default_m2_metric = "en", " ", "maxmatch"

    def uses_script(self, sentence: str) -> bool:
        return True

    def matches_sentence(self, sentence: str, block_text: str) -> bool:
        from gecfix.languages.en.detection import is_english

        return is_english(sentence.replace("’", "'"))

    def normalize_quotes(self, text: str) -> str:
        return text.translate(_STRAIGHT_QUOTES)

    def join_tokens(self, tokens: Sequence[str]) -> str:
        return detokenize(tokens)

    def align_tokens(self, source: Sequence[str], target: Sequence[str]) -> list[Change]:
        from gecfix.edits.alignment import align

        return align(source, target)

    def classify_edit(self, edit: TokenEdit) -> str:
        from gecfix.languages.en.rule_classifier import classify_english_edit

        return classify_english_edit(
            edit.source_tokens, edit.target_tokens, edit.before, edit.after
        )

    def find_reason(self, excerpt: EditExcerpt) -> Message | None:
        from gecfix.languages.en.reasons import find_english_reason

        return find_english_reason(excerpt)

    def find_spacing_edits(self, sentence: str) -> Iterable[Edit]:
        from gecfix.languages.en.spacing import find_spacing_edits

        return find_spacing_edits(sentence)

    def is_project_term(self, word: str, occurs_in_code: bool) -> bool:
        from gecfix.languages.en.terms import is_project_term

        return is_project_term(word, occurs_in_code)

    def get_dialect_spellings(self, dialect: Dialect) -> Mapping[str, str]:
        from gecfix.languages.en.dialects import load_dialect_spellings

        return load_dialect_spellings(dialect)

    def create_engine(self, model: Model, runtime: Runtime) -> Engine:
        from gecfix.languages.en.candidates import EnglishEngine

        return EnglishEngine(model, runtime, self)

    def get_filters(self) -> Mapping[str, EditFilter]:
        from gecfix.languages.en.filters import FILTERS

        return FILTERS

    def create_corrupter(
        self,
        ngram_counts: NgramCounts,
        confusion_directory: Path | None,
    ) -> Corrupter[Any]:
        from gecfix.languages.en.noise import create_corrupter

        return create_corrupter(ngram_counts, confusion_directory)
