"""The registry of languages. Each one is a package that implements `base.Language`."""

from gecfix.languages.base import Language
from gecfix.languages.en import English
from gecfix.languages.zh import Chinese

# In detection order: a sentence belongs to the first language whose script it uses.
LANGUAGES: dict[str, Language] = {language.code: language for language in (Chinese(), English())}


def detect_language(sentence: str, block_text: str) -> Language | None:
    """Return the language of `sentence`, or None if gecfix does not support it.

    Args:
        sentence: The sentence, with placeholders for markup.
        block_text: The paragraph or other block that contains it.
    """
    language = detect_script(sentence)
    return language if language.matches_sentence(sentence, block_text) else None


def detect_script(sentence: str) -> Language:
    """Return the language whose script `sentence` uses. The last one accepts any script."""
    return next(language for language in LANGUAGES.values() if language.uses_script(sentence))
