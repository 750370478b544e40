"""Jupyter notebooks: the Markdown cells, mapped to their offsets in the JSON text."""

import json
import re
from collections.abc import Iterator, Sequence

from gecfix.errors import GecfixError
from gecfix.markup.prose import MappedText, Prose, Span
from gecfix.markup.readers.markdown import read_markdown

_JSON_TOKEN = re.compile(r'(?P<string>"(?:[^"\\]++|\\.)*+")(?P<colon>\s*+:)?|[{}\[\]]')
_STRING_PART = re.compile(r"[^\\]+|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
# The key of each enclosing object, or None for an array, at a cell in nbformat 4 and 3.
_CELL_PATHS = (["cells", None], ["worksheets", None, "cells", None])
_MAX_PATH_LENGTH = 6


def read_notebook(prose: Prose) -> None:
    """Add the Markdown cells of a notebook to `prose`. Raises `GecfixError` for invalid JSON."""
    if not prose.text.strip():
        return
    try:
        json.loads(prose.text)
    except (ValueError, RecursionError) as error:
        raise GecfixError(f"not a valid notebook: {error}") from error
    for strings in _find_markdown_cells(prose.text):
        prose.add_embedded(_decode_strings(prose.text, strings), read_markdown)
    # An escaped line feed after a comment must not count as text on the comment's line.
    prose.comments = [
        comment._replace(end=comment.end + 2 * prose.text.startswith("\\n", comment.end))
        for comment in prose.comments
    ]


def _find_markdown_cells(text: str) -> Iterator[list[Span]]:
    """Yield the spans, without quotes, of the source strings of each Markdown cell in `text`."""
    path: list[str | None] = []
    strings: list[Span] = []
    is_markdown = False
    for token in _JSON_TOKEN.finditer(text):
        if token["colon"]:
            path[-1] = token["string"][1:-1]
        elif token[0] in ("{", "["):
            path.append(None)
        elif not token["string"]:
            path.pop()
            if path in _CELL_PATHS:
                if is_markdown:
                    yield strings
                strings, is_markdown = [], False
        elif 0 < len(path) <= _MAX_PATH_LENGTH:
            *parents, key = path if path[-1] or len(path) == 1 else path[:-1]
            if parents in _CELL_PATHS and key == "source":
                strings.append((token.start() + 1, token.end() - 1))
            elif parents in _CELL_PATHS and key == "cell_type":
                is_markdown = token[0] == '"markdown"'


def _decode_strings(text: str, strings: Sequence[Span]) -> MappedText:
    """Concatenate the JSON `strings` of `text`. Escaped characters are read-only."""
    result = MappedText()
    parts: list[str] = []
    for start, end in strings:
        if parts and parts[-1] == "\n":  # an insertion after it belongs in the next string
            result.ends[-1] = start
        for part in _STRING_PART.finditer(text, start, end):
            if part[0].startswith("\\"):
                character = json.loads(f'"{part[0]}"')
                parts.append("\ufffd" if "\ud800" <= character <= "\udfff" else character)
                result.append_symbol(*part.span(), 1)
            else:
                parts.append(part[0])
                result.append_range(*part.span())
    result.text = "".join(parts)
    return result
