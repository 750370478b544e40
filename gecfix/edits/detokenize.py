"""Read tokenized text (`do n't stop , please`) as people write it."""

import re
from collections.abc import Sequence

_JOINS_LEFT = re.compile(r"[,.;:!?%)\]}]+|n['’]t|['’](?:s|m|d|re|ve|ll)|[-/”’]", re.IGNORECASE)
_JOINS_RIGHT = re.compile(r"[(\[{$£€#/“‘-]")
_TOKEN_BREAK = re.compile(
    r"(?<=\w)(?=n['’]t\b|['’](?:s|m|d|re|ve|ll)\b)|(?<=\bcan)(?=not\b)"
    r"|(?=[,.;:!?()\"“”-])|(?<=[,.;:!?()\"“”-])"
)


def get_leading_spaces(tokens: Sequence[str]) -> list[bool]:
    """Return for each of `tokens` whether running text has a space before it."""
    spaces = []
    open_quotes = {'"': False, "'": False}
    joined = True
    for index, token in enumerate(tokens):
        previous = tokens[index - 1] if index else ""
        left, right = bool(_JOINS_LEFT.fullmatch(token)), bool(_JOINS_RIGHT.fullmatch(token))
        if token == "'" and not open_quotes[token] and previous.endswith("s"):
            left = True  # a plural's possessive
        elif token in open_quotes:
            left = open_quotes[token]
            right = open_quotes[token] = not left
        elif token == "not" and previous == "can":
            left = True
        spaces.append(not (joined or left))
        joined = right
    return spaces


def detokenize(tokens: Sequence[str]) -> str:
    """Join the M2 `tokens` into running text."""
    return "".join(" " * space + token for space, token in zip(get_leading_spaces(tokens), tokens))


def tokenize(text: str) -> list[str]:
    """Split `text` as M2 files do."""
    return _TOKEN_BREAK.sub(" ", text).split()
