"""AsciiDoc's inline markup."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from gecfix.markup.prose import Prose, Role, Span
from gecfix.markup.readers.inline import add_masked_lines, join_lines, mask_inline_markup

_ATTRIBUTES = r"\[(?:[^\[\]\\]|\\.|\[[^\[\]]{0,200}+\]){0,2000}+\]"
_ROLE = r"(?:\[[\w.#%, -]{1,80}+\])?"
# Bounded repetition keeps the search for a closing delimiter linear.
_INLINE = re.compile(
    r"\\\S[\w-]*+|&#?\w{1,32};|\{[\w:-]{1,100}+\}"
    r"|(?P<passthrough>\+\+\+|\$\$|(?<![\w+])\+\+).{1,500}?(?P=passthrough)"
    r"|(?P<text_left_quote>[\"'])`(?=\w[^`]{0,1000}+`[\"'])|(?<=[\w.,?!])`(?P<text_right_quote>[\"'])"
    r"|``.{1,500}?(?:``|'')"
    rf"|(?<![\w`]){_ROLE}(?P<monospace>[`+])(?=\S).{{1,500}}?(?<=\S)(?P=monospace)(?!\w)"
    rf"|footnote:[\w-]*+(?P<footnote>{_ATTRIBUTES})(?P<text_after_footnote>)"
    r"|(?:\[\[\[?[^\[\]]{1,200}+\]?\]\]|\(\(\([^()]{1,200}+\)\)\)|(?<= )\+$)(?P<text_none>)"
    # Single quotes are emphasis in compatibility mode, and mostly mark commands.
    r"|(?<![\w'])'(?=\S)(?:[^\s']{1,80}+(?:\s[^\s']{1,80}+){0,2}"
    r"|(?P<text_legacy>[^']{1,500}+))'(?!\w)"
    r"|\(\((?P<text_term>[^()]{1,200}+)\)\)"
    r"|<<[^<>,]{1,200}+(?:,\s*+(?P<text_reference>[^<>]{1,500}+))?>>"
    r"|(?<![a-z])(?:link:|xref:|mailto:|https?://)[^\s\[\]]{1,500}+"
    r"\[(?P<text_link>[^\[\]=^\"]{1,500}+)\^?\]"
    rf"|(?<![a-z])[a-z][a-z0-9]{{1,20}}+:[^\s\[\]]{{0,500}}+{_ATTRIBUTES}"
    r"|(?<![a-z])[a-z]{2,12}+://[^\s\[\]<>]*[\w/]|(?P<script>[\^~])[^\s^~]{1,100}+(?P=script)"
    rf"|{_ROLE}(?P<double>\*\*|__|##)(?P<text_unconstrained>.{{1,500}}?)(?P=double)"
    rf"|(?<![\w;:}}]){_ROLE}(?P<single>[*_#])(?=\S)(?P<text_constrained>.{{1,500}}?)"
    r"(?<=\S)(?P=single)(?!\w)",
    re.DOTALL | re.MULTILINE,
)


def add_inline_block(
    prose: Prose, lines: Sequence[Span], role: Role, defines_anchor: bool = False
) -> None:
    """Add a block and its footnotes to `prose`.

    Args:
        prose: The document.
        lines: The source span of each line of the block.
        role: The block's role.
        defines_anchor: Whether Asciidoctor generates an identifier from the text.
    """
    text = join_lines(prose.text, lines)
    prose.start_block(role, defines_anchor)
    add_masked_lines(prose, lines, mask_inline_markup(text, _INLINE))
    if "footnote:" not in text:
        return
    line_offsets = list(accumulate((end - start + 1 for start, end in lines), initial=0))
    for match in (match for match in _INLINE.finditer(text) if match["footnote"]):
        offset, footnote_lines = match.start("footnote") + 1, []
        for line in match["footnote"][1:-1].split("\n"):
            index = bisect_right(line_offsets, offset) - 1
            start = lines[index][0] + offset - line_offsets[index]
            footnote_lines.append((start, start + len(line)))
            offset += len(line) + 1
        add_inline_block(prose, footnote_lines, "paragraph")
