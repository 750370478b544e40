"""The rules that need no model: `spacing` and `terminology`."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from gecfix.edits.candidate import Candidate
from gecfix.edits.edit import Edit
from gecfix.languages.document_statistics import DocumentStatistics
from gecfix.languages.filters import EditContext, touches_quotation, touches_user_words
from gecfix.pipeline.model_input import ModelInput
from gecfix.pipeline.terminology import Terminology
from gecfix.settings import Settings, Syntax


class PatternEdit(NamedTuple):
    """An edit of a sentence, its rule, and the key of its message template."""

    edit: Edit
    rule: str
    message_key: str


class PatternRules:
    """Finds the edits of the model-free rules in one document.

    Args:
        source: The document.
        syntax: The syntax of `source`.
        settings: Its settings.
        statistics: Its statistics, with the user's words.
        selected_rules: The names of the rules that are on.
    """

    def __init__(
        self,
        source: str,
        syntax: Syntax,
        settings: Settings,
        statistics: DocumentStatistics,
        selected_rules: Collection[str],
    ) -> None:
        self._source, self._syntax, self._statistics = source, syntax, statistics
        self._checks_spacing = "spacing" in selected_rules and syntax != "tokens"
        self._dialect = settings.dialect
        self.terminology = Terminology(settings if "terminology" in selected_rules else Settings())

    def find_edits(self, model_input: ModelInput, is_supported: bool) -> Iterator[PatternEdit]:
        """Yield the edits of `model_input`. Only replacements apply unless it `is_supported`."""
        text, language = model_input.text, model_input.language
        results = [
            PatternEdit(edit, "terminology", "team-term")
            for edit in self.terminology.find_term_edits(text, language)
        ]
        if is_supported:
            results += (
                PatternEdit(edit, "terminology", f"{self._dialect}-spelling")
                for edit in self.terminology.find_dialect_edits(text, language)
            )
            results += self._find_spacing_edits(model_input)
        for result in results:
            edit, sentence = result.edit, model_input.sentence
            context = EditContext(
                text, edit, result.rule, sentence, self._statistics, self._syntax, Candidate([edit])
            )
            is_user_word = result.message_key != "team-term" and touches_user_words(context)
            if not (is_user_word or touches_quotation(context)):
                yield result

    def _find_spacing_edits(self, model_input: ModelInput) -> Iterator[PatternEdit]:
        block, mapped_text = model_input.sentence.block, model_input.sentence.mapped_text
        if not self._checks_spacing or block.role == "cell" or block.is_aligned:
            return
        for edit in model_input.language.find_spacing_edits(model_input.text):
            # Markup, padding or a line break next to the mark makes its spacing a layout choice.
            start, end = max(edit.start - 1, 0), min(edit.end + 1, len(mapped_text.text))
            source_text = self._source[mapped_text.starts[start] : mapped_text.ends[end - 1]]
            if source_text == mapped_text.text[start:end]:
                original = mapped_text.text[edit.start : edit.end]
                yield PatternEdit(edit, "spacing", _select_spacing_message(original, edit))


def _select_spacing_message(original: str, edit: Edit) -> str:
    if original.strip() != edit.replacement.strip():
        return "full-width-mark"
    return "space-before-mark" if original.startswith(" ") else "space-after-mark"
