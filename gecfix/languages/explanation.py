"""Explain an edit: the language's reason if it knows one, or else a statement of the change."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

from gecfix.edits.edit import Edit, apply_edits
from gecfix.languages.base import Language
from gecfix.messages import Message, create_message

_CONTEXT_CHARACTERS = 200
_MASK_MARKERS = str.maketrans("«→»", "___")


@dataclass(frozen=True)
class EditExcerpt:
    """An edit of `rule` from `source` to `target`, between `before` and `after`.

    The context has the sentence's other corrections applied. `is_similar` is as in `Edit`.
    """

    before: str
    source: str
    target: str
    after: str
    rule: str
    is_similar: bool

    @classmethod
    def from_edit(
        cls, sentence: str, edit: Edit, rule: str, neighbours: Sequence[Edit] = ()
    ) -> EditExcerpt:
        """Return the excerpt of `sentence` around `edit`, which belongs to `rule`.

        Those `neighbours` that do not overlap `edit` are applied to the context.
        """
        others = [other for other in neighbours if not other.overlaps(edit)]
        shift = sum(len(e.replacement) - (e.end - e.start) for e in others if e.end <= edit.start)
        text, start, end = apply_edits(sentence, others), edit.start + shift, edit.end + shift
        return cls(
            text[max(start - _CONTEXT_CHARACTERS, 0) : start],
            text[start:end],
            edit.replacement,
            text[end : end + _CONTEXT_CHARACTERS],
            rule,
            edit.is_similar,
        )


class _ReasonPattern(msgspec.Struct, forbid_unknown_fields=True):
    match: str
    en: str
    zh: str


class ReasonData(msgspec.Struct, forbid_unknown_fields=True):
    """A language's `reasons.toml`, whose comments describe the fields."""

    classes: dict[str, str]
    patterns: list[_ReasonPattern]
    confusions: list[dict[str, tuple[str, str]]]
    fallback_patterns: list[_ReasonPattern]
    collocations: dict[str, str]
    phrases: str = ""
    synonyms: list[str] = []


class ReasonTable:
    """The patterns and confusion sets in the `reasons.toml` at `path`."""

    def __init__(self, path: Path) -> None:
        self.data = msgspec.convert(tomllib.loads(path.read_text("utf-8")), ReasonData)
        self.classes = {name: frozenset(text.split()) for name, text in self.data.classes.items()}
        self._patterns, self._fallback_patterns = (
            [(self._compile_pattern(p.match), p) for p in patterns]
            for patterns in (self.data.patterns, self.data.fallback_patterns)
        )
        self.phrases = [" ".join(phrase.split()) for phrase in self.data.phrases.split(",")]

    def match_patterns(
        self, before: str, source: str, target: str, after: str, *, is_fallback: bool = False
    ) -> Message | None:
        """Return the message of the first pattern that matches `before«source→target»after`.

        `is_fallback` selects `fallback_patterns` instead of `patterns`.
        """
        parts = (part.translate(_MASK_MARKERS) for part in (before, source, target, after))
        marked = "{}«{}→{}»{}".format(*parts)
        for expression, pattern in self._fallback_patterns if is_fallback else self._patterns:
            if match := expression.search(marked):
                return Message({"en": pattern.en, "zh": pattern.zh}, match.groupdict(""))
        return None

    def contrast_words(self, source: str, target: str) -> Message | None:
        """Return the meanings of `source` and `target`, if a confusion set has both."""
        for glosses in self.data.confusions:
            if source in glosses and target in glosses and glosses[source] != glosses[target]:
                source_gloss, target_gloss = (
                    dict(zip(("en", "zh"), glosses[word], strict=True)) for word in (source, target)
                )
                return create_message(
                    "confused-words",
                    first=source,
                    second=target,
                    first_gloss=source_gloss,
                    second_gloss=target_gloss,
                )
        return None

    def _compile_pattern(self, pattern: str) -> re.Pattern[str]:
        def expand_class(match: re.Match[str]) -> str:
            return f"(?:{'|'.join(self.data.classes[match[1]].split())})"

        return re.compile(re.sub(r"%([a-z_]+)", expand_class, pattern))


@cache
def load_reason_table(language_code: str) -> ReasonTable:
    """Return the table of the language with `language_code`."""
    return ReasonTable(Path(__file__).with_name(language_code) / "reasons.toml")


def explain_edit(excerpt: EditExcerpt, language: Language) -> Message:
    """Return the message for `excerpt`, which is in `language`."""
    source, target = excerpt.source.strip(), excerpt.target.strip()
    is_repetition = excerpt.rule == "repeated-word"
    message = create_message("repeated") if is_repetition else language.find_reason(excerpt)
    if not message:
        key = (
            "change-replace"
            if source and target
            else "change-insert"
            if target
            else "change-remove"
        )
        message = create_message("change-order" if excerpt.rule == "word-order" else key)
    return message._replace(arguments={"source": source, "target": target, **message.arguments})


def explain_move(sentence: str, edit: Edit, group: Sequence[Edit]) -> Message | None:
    """Return a message if `edit` of `sentence` removes or inserts words that its `group` moves."""
    source, target = sentence[edit.start : edit.end].strip(), edit.replacement.strip()
    is_move = not (source and target) and any(
        (other.replacement.strip(), sentence[other.start : other.end].strip()) == (source, target)
        for other in group
    )
    return create_message("change-move", words=source or target) if is_move else None
