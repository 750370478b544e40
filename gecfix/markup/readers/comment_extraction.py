"""Find the comments and docstrings in source code."""

import io
import re
import tokenize
import warnings
from collections.abc import Iterator
from contextlib import suppress
from keyword import iskeyword
from typing import Literal, NamedTuple

from gecfix.markup.masking import blank_text

_SHELL_HEREDOC = re.compile(r"(?<!<)<<-?[ \t]*+(['\"]?)\\?([A-Za-z_][\w.-]*+)\1[^\n]*+\n")


class CodeToken(NamedTuple):
    """A comment or a docstring with its delimiters, or an identifier, by its source span."""

    kind: Literal["comment", "docstring", "name"]
    start: int
    end: int


def scan_python(source: str) -> list[CodeToken]:
    """Return the tokens of the Python `source`, up to any lexical error.

    Pygments is not used, because it labels every triple-quoted string that starts a line as a
    docstring, including arguments.
    """
    line_starts = [0, 0, *(match.end() for match in re.finditer("\n", source)), len(source)]
    tokens: list[CodeToken] = []
    docstring = None  # a string that is a docstring if the statement ends after it
    is_header, expects_docstring, depth = False, True, 0
    with (
        suppress(tokenize.TokenError, SyntaxError, UnicodeError),
        warnings.catch_warnings(action="ignore"),
    ):
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type in (tokenize.INDENT, tokenize.DEDENT, tokenize.NL, tokenize.ENDMARKER):
                continue
            start = line_starts[token.start[0]] + token.start[1]
            end = start + len(token.string)
            if token.type == tokenize.COMMENT:
                tokens.append(CodeToken("comment", start, end))
            elif token.type == tokenize.NEWLINE:
                tokens += [docstring] if docstring else []
                docstring = None
            else:
                is_docstring = expects_docstring and token.type == tokenize.STRING
                docstring = CodeToken("docstring", start, end) if is_docstring else None
                if token.type == tokenize.OP:
                    depth += (token.string in "([{") - (token.string in ")]}")
                elif token.type == tokenize.NAME and not iskeyword(token.string):
                    tokens.append(CodeToken("name", start, end))
                expects_docstring = is_header and token.string == ":" and not depth
                is_header = token.string in ("def", "class") or (
                    is_header and not expects_docstring
                )
    return sorted(tokens, key=lambda token: token.start)


def scan_with_pygments(source: str, lexer_name: str) -> Iterator[CodeToken]:
    """Yield the tokens of `source` from the Pygments lexer with the alias `lexer_name`."""
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment, Name, String

    comment_types = {Comment.Single, Comment.Multiline, String.Doc}
    text = source.replace("\r\n", " \n") + "\n"
    if lexer_name == "bash":
        text = _mask_heredocs(text)
    elif lexer_name != "ruby":  # the lexers scan to the end for each "/*" that is never closed
        tail_start = text.rfind("*/") + 1
        text = text[:tail_start] + text[tail_start:].replace("/*", "/_")
    block_start = None  # Rust's lexer splits a block comment into several tokens
    for start, token_type, value in get_lexer_by_name(lexer_name).get_tokens_unprocessed(text):
        if not text.startswith(value, start):  # a nested lexer reported a relative offset
            continue
        if token_type[:1] == Name:
            yield CodeToken("name", start, start + len(value))
        elif token_type in comment_types:
            if block_start is None and value.startswith("/*"):
                block_start = start
            if block_start is None or value.endswith("*/"):
                end = start + len(value.rstrip())
                yield CodeToken("comment", start if block_start is None else block_start, end)
                block_start = None


def _mask_heredocs(text: str) -> str:
    """Blank shell here-documents, which Pygments ends at any occurrence of the delimiter."""
    parts, offset = [], 0
    while heredoc := _SHELL_HEREDOC.search(text, offset):
        line = text[text.rfind("\n", 0, heredoc.start()) + 1 : heredoc.start()]
        end = heredoc.end()
        if line.lstrip().startswith("#") or "((" in line:  # a comment, or a left shift
            parts.append(text[offset:end])
        else:
            delimiter = re.compile(rf"^\t*{re.escape(heredoc[2])} ?$", re.MULTILINE)
            end = match.end() if (match := delimiter.search(text, end)) else len(text)
            operator_end = heredoc.end(2) + len(heredoc[1])
            parts += text[offset : heredoc.start()], " " * (operator_end - heredoc.start())
            parts += text[operator_end : heredoc.end()], blank_text(text[heredoc.end() : end])
        offset = end
    return "".join(parts) + text[offset:]
