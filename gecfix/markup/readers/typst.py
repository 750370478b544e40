"""Typst: markup mode, including the content blocks inside code."""

import re
from dataclasses import dataclass
from typing import Literal

from gecfix.markup.prose import Prose, Role, check_depth

_STRING = r'"(?:[^"\\]|\\.)*+"?'
_NAME = r"[^\W\d][\w-]*+"
_SHARED_TOKENS = (
    r"(?P<comment>//[^\r\n]*+|/\*)"
    r"|(?P<object>(?P<fence>`{3,}+).*?(?:(?P=fence)|\Z)|`[^`]*+`?"
    rf"|\$(?:#{_NAME}(?:\([^()]{{0,200}}+\))?\[[^\[\]]{{0,500}}+\]|[^$\\\"]|\\.|{_STRING})*+\$?)"
    r"|(?P<open>\[)|(?P<close>\])"
)
_MARKUP_TOKEN = re.compile(
    rf"{_SHARED_TOKENS}"
    r"|(?P<newline>\r?\n(?P<blank>(?:[ \t]*+\r?\n)++)?[ \t]*+)"
    r"|(?P<reference>https?://[^\s<>\[\]]*[\w/]|@[\w-]++(?:[.:][\w-]++)*+(?:\[[^\[\]]*+\])?)"
    r"|(?P<invisible><[\w.:-]++>|(?<![^\W_])[*_]|[*_](?![^\W_])|-\?)"
    r"|(?P<symbol>\\u\{\w*+\}|\\\S?|~|---?(?![A-Za-z]))"
    r"|(?P<expression>#(?=[\w({\[\"]))"
    r"|[^\W_]++|.",
    re.DOTALL,
)
_CODE_TOKEN = re.compile(
    rf"{_SHARED_TOKENS}|{_STRING}|(?P<group_start>[({{])|(?P<group_end>[)}}])"
    r"|(?P<terminator>[;\n])|[\w ]++|.",
    re.DOTALL,
)
_LINE_MARKER = re.compile(r"[ \t]*+(?:(?P<heading>=++)|[-+]|\d++\.|/ [^:\n#$`\[\]]*+:)[ \t]++")
_EXPRESSION_START = re.compile(
    rf"(?:context +)?(?:(?P<name>{_NAME})|[\d.]++\w*+%?|{_STRING})?", re.DOTALL
)
_FIELD = re.compile(rf"\.{_NAME}")
_ELSE = re.compile(r"[ \t]*+else\b")
_COMMENT_DELIMITER = re.compile(r"/\*|\*/")
_SINGLE_WORD = re.compile(r"\[[^\s\[\]#$`\\/]*+\]")
_STATEMENTS = frozenset(("let", "set", "show", "import", "include", "return"))
_CONTROL_FLOW = frozenset(("if", "for", "while"))
_INLINE_FUNCTIONS = frozenset("emph strong text link underline highlight smallcaps strike".split())
_SYMBOLS = {"~": " ", "--": "–", "---": "—", "\\": "\n"}


@dataclass(slots=True)
class _Frame:
    """An open construct. A "group" is code in parentheses or braces."""

    mode: Literal["content", "inline content", "call", "statement", "control flow", "group"]
    start: int = 0
    name: str = ""  # of the called function
    bracket_depth: int = 0  # of literal brackets in content
    has_inline_content: bool = False


def read_typst(prose: Prose) -> None:
    """Add the blocks and comments of a Typst document to `prose`."""
    _Reader(prose).read()


class _Reader:
    """Each method that reads returns the offset at which to continue."""

    def __init__(self, prose: Prose) -> None:
        self.prose, self.source = prose, prose.text
        self.frames = [_Frame("inline content")]

    def read(self) -> None:
        position = self._read_line_marker(0) or 0
        while position < len(self.source):
            check_depth(len(self.frames))
            frame = self.frames[-1]
            if frame.mode == "call":
                position = self._read_call(frame, position)
            elif frame.mode in ("content", "inline content"):
                position = self._read_markup(frame, position)
            else:
                position = self._read_code(frame, position)

    def _match_token(self, pattern: re.Pattern[str], position: int) -> re.Match[str]:
        token = pattern.match(self.source, position)
        assert token, "the pattern matches at every offset"
        return token

    def _read_markup(self, frame: _Frame, start: int) -> int:
        prose, token = self.prose, self._match_token(_MARKUP_TOKEN, start)
        end = token.end()
        match token.lastgroup:
            case "comment":
                return self._read_comment(token)
            case "object" | "reference":
                prose.add_placeholder(start, end)
            case "invisible":
                pass
            case "symbol" if len(token[0]) > len("---"):  # a Unicode escape
                prose.add_placeholder(start, end)
            case "symbol":
                prose.add_symbol(start, end, _SYMBOLS.get(token[0], token[0][-1]))
            case "newline":
                if marker_end := self._read_line_marker(end):
                    return marker_end
                if token["blank"] or prose.block.role == "heading":
                    prose.start_block()
                else:
                    prose.add_symbol(start, end, "\n")
            case "expression":
                return self._start_expression(start)
            case "close" if not frame.bracket_depth and len(self.frames) > 1:
                if self.frames.pop().mode == "content":
                    prose.pop_block()
            case kind:
                frame.bracket_depth += (kind == "open") - (kind == "close")
                prose.add_text(start, end)
        return end

    def _read_line_marker(self, position: int) -> int | None:
        """Start a block if a heading or a list item starts at `position`."""
        if not (marker := _LINE_MARKER.match(self.source, position)):
            return None
        self.prose.start_block("heading" if marker["heading"] else "item")
        return marker.end()

    def _read_comment(self, token: re.Match[str]) -> int:
        end, depth = token.end(), 0
        if token[0] == "/*":  # block comments nest
            for delimiter in _COMMENT_DELIMITER.finditer(self.source, token.start()):
                depth, end = depth + (1 if delimiter[0] == "/*" else -1), delimiter.end()
                if not depth:
                    break
        end = len(self.source) if depth else end
        self.prose.add_comment(token.start(), end)
        return end

    def _start_expression(self, start: int) -> int:
        head = self._match_token(_EXPRESSION_START, start + 1)
        name = head["name"] or ""
        if name in _STATEMENTS or name in _CONTROL_FLOW:
            self.frames.append(
                _Frame("statement" if name in _STATEMENTS else "control flow", start)
            )
            return head.end()
        self.frames.append(_Frame("call", start, name))
        if not name and self.source.startswith("{", head.end()):
            self.frames.append(_Frame("group"))
            return head.end() + 1
        return head.end()

    def _read_call(self, frame: _Frame, position: int) -> int:
        """Read the next argument list, content block or field of an expression in markup."""
        if self.source[position] == "(":
            self.frames.append(_Frame("group"))
            return position + 1
        if self.source[position] == "[":
            if frame.name not in _INLINE_FUNCTIONS:
                return self._start_content(
                    position, "paragraph" if frame.name == "footnote" else "item"
                )
            frame.has_inline_content = True
            self.frames.append(_Frame("inline content"))
            return position + 1
        if field := _FIELD.match(self.source, position):
            return field.end()
        self.frames.pop()
        position += self.source[position] == ";"
        if not frame.has_inline_content and frame.name != "footnote":
            self.prose.add_placeholder(frame.start, position)
        return position

    def _start_content(self, position: int, role: Role) -> int:
        if word := _SINGLE_WORD.match(self.source, position):  # likely a name or a key
            return word.end()
        self.frames.append(_Frame("content"))
        self.prose.push_block(role)
        return self._read_line_marker(position + 1) or position + 1

    def _read_code(self, frame: _Frame, start: int) -> int:
        is_after_block = self.source[start - 1] in "]}"
        if frame.mode == "control flow" and is_after_block and not _ELSE.match(self.source, start):
            self.frames.pop()
            self.prose.add_placeholder(frame.start, start)
            return start
        token = self._match_token(_CODE_TOKEN, start)
        match token.lastgroup:
            case "comment":
                return self._read_comment(token)
            case "open":
                return self._start_content(start, "item")
            case "group_start":
                self.frames.append(_Frame("group"))
            case "group_end" if frame.mode == "group":
                self.frames.pop()
            case "group_end" | "close" | "terminator" if frame.mode != "group":
                self.frames.pop()
                return start + (token[0] == ";")
        return token.end()
