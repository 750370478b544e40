"""The texts of findings, in each message language. The templates are in `templates.toml`."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gecfix.edits.words import PLACEHOLDER
from gecfix.settings import LanguageCode

type Translations = Mapping[str, str]  # by language code


class Message(NamedTuple):
    """A template in each language, with the values of its fields."""

    templates: Translations
    arguments: Mapping[str, str | Translations]

    def render(self, language: LanguageCode) -> str:
        """Return the text in `language`. An ellipsis stands for code that an argument quotes."""
        values = {
            name: value.replace(PLACEHOLDER, "…") if isinstance(value, str) else value[language]
            for name, value in self.arguments.items()
        }
        return self.templates[language].format_map(values)


@cache
def load_templates() -> dict[str, Translations]:
    """Return the templates by key."""
    return tomllib.loads(Path(__file__).with_name("templates.toml").read_text("utf-8"))


def create_message(key: str, **arguments: str | Translations) -> Message:
    """Return the message of the template `key`, with `arguments` for its fields."""
    return Message(load_templates()[key], arguments)
