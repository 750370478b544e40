"""The rule names, by which users select and suppress findings. `messages/rules` describes them."""

from collections.abc import Iterable

from gecfix.errors import GecfixError
from gecfix.schema import format_unknown_name

# The rules that a model's edits are classified into.
MODEL_RULES = (
    "spelling",
    "article",
    "agreement",
    "verb-form",
    "noun-number",
    "preposition",
    "pronoun",
    "punctuation",
    "capitalization",
    "repeated-word",
    "missing-word",
    "extra-word",
    "word-choice",
    "word-order",
)
RULES = (*MODEL_RULES, "spacing", "terminology")


def check_rules(names: Iterable[str]) -> None:
    """Raise `GecfixError` if one of `names` is not a rule."""
    for name in names:
        if name not in RULES:
            raise GecfixError(format_unknown_name("rule", name, RULES))
