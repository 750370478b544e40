"""Simplified Chinese: the multi-round tagger, filters and noise."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gecfix.edits.edit import Edit
from gecfix.edits.words import HAN_CHARACTER
from gecfix.languages.base import Engine, Language
from gecfix.languages.zh.scripts import get_script_sign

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

_KANA_OR_HANGUL = re.compile("[\u3041-\u3096\u30a1-\u30fa\uac00-\ud7af]")
_MIN_HAN_CHARACTERS = 3


@lru_cache(maxsize=1)  # the sentences of one block are checked consecutively
def _has_kana_or_hangul(block_text: str) -> bool:
    return bool(_KANA_OR_HANGUL.search(block_text))


class Chinese(Language):
    """Simplified Chinese."""

    code, word_separator, default_m2_metric = "zh", "", "character"

    def uses_script(self, sentence: str) -> bool:
        han_count = 0 if sentence.isascii() else len(HAN_CHARACTER.findall(sentence))
        return han_count > 0 and 2 * han_count >= len(re.findall("[A-Za-z]+", sentence))

    def matches_sentence(self, sentence: str, block_text: str) -> bool:
        """Reject Traditional Chinese, and kanji-only sentences in a block that has kana."""
        characters = HAN_CHARACTER.findall(sentence)
        return (
            len(characters) >= _MIN_HAN_CHARACTERS
            and sum(map(get_script_sign, characters)) >= 0
            and not _has_kana_or_hangul(block_text)
        )

    def join_tokens(self, tokens: Sequence[str]) -> str:
        return "".join(tokens)

    def align_tokens(self, source: Sequence[str], target: Sequence[str]) -> list[Change]:
        from gecfix.edits.character_tags import align_characters

        return align_characters(source, target)

    def classify_edit(self, edit: TokenEdit) -> str:
        if edit.source_tokens and edit.target_tokens:
            return "spelling" if edit.is_similar else "word-choice"
        return "missing-word" if edit.target_tokens else "extra-word"

    def find_reason(self, excerpt: EditExcerpt) -> Message | None:
        from gecfix.languages.zh.reasons import find_chinese_reason

        return find_chinese_reason(excerpt)

    def find_spacing_edits(self, sentence: str) -> Iterable[Edit]:
        from gecfix.languages.zh.spacing import find_spacing_edits

        return find_spacing_edits(sentence)

    def is_whole_word(self, sentence: str, start: int, end: int) -> bool:
        if sentence[start:end].isascii():
            return True
        from gecfix.languages.zh.segmentation import find_word_boundaries

        return {start, end} <= find_word_boundaries(sentence)

    def create_engine(self, model: Model, runtime: Runtime) -> Engine:
        if model.manifest.tagger.head == "iln":
            from gecfix.inference.multi_round import MultiRoundTagger
            from gecfix.languages.zh.candidates import MultiRoundEngine

            return MultiRoundEngine(MultiRoundTagger(model, runtime))
        from gecfix.languages.instructgec import InstructGecEngine

        return InstructGecEngine(model, runtime, self)

    def get_filters(self) -> Mapping[str, EditFilter]:
        from gecfix.languages.zh.filters import FILTERS

        return FILTERS

    def create_corrupter(
        self,
        ngram_counts: NgramCounts,
        confusion_directory: Path | None,
    ) -> Corrupter[Any]:
        from gecfix.languages.zh.noise import create_corrupter

        return create_corrupter(ngram_counts, confusion_directory)
