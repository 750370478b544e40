"""LaTeX. The arguments of a macro are read only if it is known to hold prose."""

import re
import unicodedata
from typing import Literal

from gecfix.markup.prose import Prose, Role, check_depth
from gecfix.markup.readers import latex_names as names

_TOKEN = re.compile(
    r"(?P<comment>%[^\r\n]*(?:\r?\n[ \t]*+(?![\r\n]))?)"
    r"|(?P<paragraph>[ \t]*+\r?\n(?:[ \t]*+\r?\n)+)"
    r"|(?P<verbatim>\\(?:verb\*?|lstinline)(?P<delimiter>[^\w\s{\[])[^\n]*?(?P=delimiter)|#\d)"
    r"|(?P<maths>\$\$?|\\[(\[])"
    r"|\\(?P<side>begin|end)\s*\{(?P<environment>[^{}]*)\}"
    r"|\\(?P<accent>['\"`^~=.]|[urHvdckb](?![A-Za-z])) ?"
    r"(?P<letter>\{\\?\w\}|\\[ij]\b(?:\{\}| )?|\w)"
    r"|\\(?P<macro>[A-Za-z@]+)\*?"
    r"|(?P<cell>&|\\\\\*?(?:\[[^\]\n]*\])?)"
    r"|(?P<symbol>\\.|~|``?|''|---|(?<!\s)--|--(?![A-Za-z]))"
    r"|(?P<bracket>[{}\[\]])"
    r"|(?:[^%\\$&~`'{}\[\]#\s-]++|[ \t](?![ \t\r\n]))++|[ \t]++|.",
    re.DOTALL,
)
_BRACKET = re.compile(r"\\.|[{}\[\]]", re.DOTALL)
_MATHS_END = {"$": r"\$|\n[ \t\r]*\n", "$$": r"\$\$", "\\(": r"\\\)", "\\[": r"\\\]"}
_DOCUMENT_START = re.compile(r"^[ \t]*\\begin\{document\}", re.MULTILINE)
_PREAMBLE_TOKEN = re.compile(
    r"(?P<comment>%[^\r\n]*)|\\(?:[gex]?def|let|[a-z]{0,7}command\*?)\s*\\[A-Za-z@]+"
    r"|(?P<macro>\\(?:title|subtitle|abstract)\b\*?)"
    r"|(?P<abstract>\\begin\{abstract\}.*?(?:\\end\{abstract\}|\Z))|\\.|\{",
    re.DOTALL,
)
_DEFINED_MACRO = re.compile(r"\s*\\[A-Za-z@]+[#\d]*")
# A macro that expands to one capitalized word, as in \newcommand{\ours}{\textsc{Falcon}\xspace}.
_NAME_DEFINITION = re.compile(
    r"\\(?:newcommand\*?\{?|def)\\(?P<macro>[A-Za-z]++)\}?\{(?:\\(?:text(?:sc|bf|it|sf)|emph)\{)?"
    r"(?P<name>[A-Z][A-Za-z]{2,30}+)\}?(?:\\xspace)?\}"
)
_THEOREM_DEFINITION = re.compile(r"\\(?:new|declare)theorem\*?(?:\[[^\[\]]*\])?\{(\w+)\}")
_OVERLAY = re.compile(r"(?:<[\d+.(),|@ -]{1,40}>)?")  # beamer's <2->
_TITLE_START = re.compile(r"\[(?![\w ,]*=)")  # not the key=value options of thmtools
_MACRO_TERMINATOR = re.compile(r"(?:\{\}| +)?")


def read_latex(prose: Prose) -> None:
    """Add the blocks and comments of a LaTeX document to `prose`."""
    reader = _Reader(prose)
    body = _DOCUMENT_START.search(prose.text)
    body_start = body.start() if body else 0
    reader.read_preamble(body_start)
    reader.read_range(body_start, len(prose.text))


class _Reader:
    def __init__(self, prose: Prose) -> None:
        self.prose, self.source = prose, prose.text
        self.bracket_ends = _match_brackets(self.source)
        # How to read an argument, by the offset of its opening and of its closing bracket.
        self.argument_kinds: dict[int, Role | Literal["quote", "end"]] = {}
        user_macros = (name.removeprefix("\\") for name in prose.text_macros)
        self.text_macros = names.TEXT_MACROS | names.QUOTE_MACROS | dict.fromkeys(user_macros, 0)
        self.name_macros = names.NAME_MACROS | dict(_NAME_DEFINITION.findall(self.source))
        self.theorems = names.THEOREM_ENVIRONMENTS | set(_THEOREM_DEFINITION.findall(self.source))

    def read_preamble(self, end: int) -> None:
        """Read the title and the abstract before offset `end`, outside macro definitions."""
        position = 0
        while token := _PREAMBLE_TOKEN.search(self.source, position, end):
            position = self.bracket_ends.get(token.start(), token.end())
            if token["comment"]:
                self.prose.add_comment(*token.span())
            elif token["macro"] or token["abstract"]:
                position = self.read_range(token.start(), self._skip_arguments(position))

    def read_range(self, position: int, end: int) -> int:
        """Read from `position` to `end`, and return the offset after the last token."""
        prose = self.prose
        prose.start_block()
        while position < end and (token := _TOKEN.match(self.source, position, end)):
            start, position = token.span()
            match token.lastgroup:
                case "comment":
                    prose.add_comment(start, start + len(token[0].rstrip()))
                case "paragraph":
                    prose.start_block()
                case "cell":
                    if token[0] == "&":
                        prose.block.role = "cell"
                    prose.start_block("cell")
                case "verbatim":
                    prose.add_placeholder(start, position)
                case "letter":
                    letter = (
                        token["letter"].strip("{\\} ") + names.COMBINING_ACCENTS[token["accent"]]
                    )
                    prose.add_symbol(start, position, unicodedata.normalize("NFC", letter)[0])
                case "maths":
                    position = self._skip_to(rf"\\.(?<!\\[)\]])|({_MATHS_END[token[0]]})", position)
                    prose.add_placeholder(start, position)
                case "environment":
                    position = self._read_environment(token)
                case "macro":
                    position = self._read_macro(token["macro"], start, position)
                case "symbol":
                    character = " " if token[0][-1] in ",;: \n\r" else token[0][-1]
                    prose.add_symbol(start, position, names.SYMBOLS.get(token[0], character))
                case "bracket":
                    self._read_bracket(start)
                case _:
                    prose.add_text(start, position)
        return position

    def _read_bracket(self, offset: int) -> None:
        kind = self.argument_kinds.get(offset)
        if kind is None:
            if self.source[offset] in "[]":
                self.prose.add_text(offset, offset + 1)
        elif kind == "end":
            self.prose.pop_block()
        elif kind == "quote":
            self.prose.add_symbol(offset, offset + 1, '"')
            if offset in self.bracket_ends:
                self.argument_kinds[self.bracket_ends[offset] - 1] = "quote"
        elif offset in self.bracket_ends:
            self.prose.push_block(kind)
            self.argument_kinds[self.bracket_ends[offset] - 1] = "end"

    def _skip_to(self, pattern: str, position: int) -> int:
        """Return the end of the first match after `position` in which group 1 participates."""
        matches = re.compile(pattern, re.DOTALL).finditer(self.source, position)
        return next((match.end() for match in matches if match[1]), len(self.source))

    def _skip_optional(self, pattern: re.Pattern[str], position: int) -> int:
        match = pattern.match(self.source, position)
        return match.end() if match else position

    def _skip_arguments(self, position: int, brackets: str = "[{", max_count: int = 9) -> int:
        while max_count and position in self.bracket_ends and self.source[position] in brackets:
            position, max_count = self.bracket_ends[position], max_count - 1
        return position

    def _read_environment(self, token: re.Match[str]) -> int:
        name = token["environment"]
        if token["side"] == "begin" and names.CODE_ENVIRONMENT.search(name):
            end = self._skip_to(rf"(\\end\s*\{{{re.escape(name)}\}})", token.end())
            self.prose.add_placeholder(token.start(), end)
            return end
        self.prose.start_block()
        if token["side"] == "end":
            return token.end()
        position = self._skip_optional(_OVERLAY, token.end())
        if name in names.TITLED_ENVIRONMENTS:
            position = self._skip_arguments(position, "[")
            for offset in (position, self._skip_arguments(position, "{", 1)):  # title, subtitle
                if self.source.startswith("{", offset):
                    self.argument_kinds[offset] = "heading"
            return position
        if name.removesuffix("*") in self.theorems and _TITLE_START.match(self.source, position):
            self.argument_kinds[position] = "heading"
            return position
        return self._skip_arguments(position)

    def _read_macro(self, name: str, start: int, position: int) -> int:
        prose = self.prose
        position = self._skip_optional(_OVERLAY, position)
        if name in self.text_macros or name in names.BLOCK_MACROS:
            position = self._skip_arguments(position, "[")
            position = self._skip_arguments(position, "{", self.text_macros.get(name, 0))
            position = self._skip_arguments(position, "[")
            if self.source.startswith("{", position):
                if name in names.QUOTE_MACROS:
                    self.argument_kinds[position] = "quote"
                elif role := names.BLOCK_MACROS.get(name):
                    self.argument_kinds[position] = role
                    if role == "heading":
                        prose.start_block()
            return position
        if name in ("item", "par"):
            prose.start_block("item" if name == "item" else "paragraph")
            return self._skip_arguments(position, "[")
        if name in names.LETTER_MACROS:
            end = self._skip_optional(_MACRO_TERMINATOR, position)
            prose.add_symbol(start, end, names.LETTER_MACROS[name])
            return end
        if name in names.DEFINITION_MACROS:
            return self._skip_arguments(self._skip_optional(_DEFINED_MACRO, position))
        if name in names.MONOSPACE_SWITCHES and start - 1 in self.bracket_ends:
            position = self.bracket_ends[start - 1] - 1
        end = self._skip_arguments(position)
        if name in self.name_macros:
            prose.add_symbol(start, end, self.name_macros[name])
        elif name not in names.INVISIBLE_MACROS:
            prose.add_placeholder(start, end)
        return end


def _match_brackets(source: str) -> dict[int, int]:
    """Map the start of each `{...}` and `[...]` to its end. `[` pairs within its braces."""
    bracket_ends: dict[int, int] = {}
    levels: list[list[int]] = [[-1]]  # the offset of each open brace, then of each open [ in it
    for match in _BRACKET.finditer(source):
        bracket = match[0]
        if bracket == "{":
            levels.append([match.start()])
            check_depth(len(levels) - 1)
        elif bracket == "[":
            levels[-1].append(match.start())
        elif bracket == "}" and len(levels) > 1:
            bracket_ends[levels.pop()[0]] = match.end()
        elif bracket == "]" and len(levels[-1]) > 1:
            bracket_ends[levels[-1].pop()] = match.end()
    return bracket_ends
