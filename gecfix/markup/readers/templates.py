"""PHP code, Liquid, Jinja and Hugo tags, and MDX expressions, which parsers read as text."""

import re

from gecfix.markup.masking import INVISIBLE, blank_match, blank_text, mask_php
from gecfix.markup.prose import Prose

_COMMENT = re.compile(r"\{/\*(?:[^*{]|\*(?!/))*+\*/\}|\{#\s[^#{]*+#\}")
_CODE_START = re.compile(
    r"\{(?:%-?|\{[<%])\s*(highlight|comment|code|codeblock|mermaid|math|katex)\b"
)
_TAG_LINE = re.compile(
    r"^[ \t]*+(?:\{%[^\n{}]*%\}|\{\{[<%][^\n{}]*[>%]\}\})[ \t\r]*$", re.MULTILINE
)
_TEXT_AHEAD = re.compile(r"[ \t]*+\S")
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_JSX_PROPERTY = re.compile(rf"(?<=\w=){_BRACES}")


def mask_templates(prose: Prose, text: str) -> str:
    """Mask the template code in `text`, and add its comments to `prose`.

    Inline tags are kept, because `NON_PROSE` replaces them with placeholders.
    """
    text = mask_php(text)
    if "{" not in text:
        return text
    for comment in _COMMENT.finditer(text):
        if text[comment.start() - 1 : comment.start()] != "`":
            prose.add_comment(*comment.span())
    text = _JSX_PROPERTY.sub(lambda match: f'"{"x" * (len(match[0]) - 2)}"', text)
    return _TAG_LINE.sub(blank_match, _mask_code_blocks(_COMMENT.sub(_mask_comment, text)))


def _mask_comment(comment: re.Match[str]) -> str:
    """Spaces before the text of a line would turn it into an indented code block."""
    precedes_text = _TEXT_AHEAD.match(comment.string, comment.end())
    return INVISIBLE * len(comment[0]) if precedes_text else blank_match(comment)


def _mask_code_blocks(text: str) -> str:
    parts: list[str] = []
    offset = 0
    unclosed_names: set[str] = set()
    for opening in _CODE_START.finditer(text):
        if opening.start() < offset or opening[1] in unclosed_names:
            continue
        end_pattern = re.compile(rf"\{{(?:%-?\s*end|\{{[<%]\s*/){opening[1]}\b[^}}]*\}}+")
        if closing := end_pattern.search(text, opening.end()):
            hidden = blank_text(text[opening.start() : closing.end()])
            parts += text[offset : opening.start()], hidden
            offset = closing.end()
        else:
            unclosed_names.add(opening[1])
    return "".join(parts) + text[offset:]
