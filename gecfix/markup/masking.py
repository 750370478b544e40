"""Hide spans from a parser by overwriting them, which preserves every offset."""

import re

from gecfix.edits.words import PLACEHOLDER

INVISIBLE = "\u2060"  # overwrites inline markup that renders as nothing

_LINE_END = re.compile(r"[ \t\r]*+$", re.MULTILINE)
_ARMORED_BLOCK = re.compile(
    r"-----BEGIN [A-Z0-9 ,/]{1,60}-----[ \t\r]*\n.*?(?:(?P<end>-----END [A-Z0-9 ,/]+-----)|\Z)",
    re.DOTALL,
)
# A "?>" in a string or a block comment does not end PHP code.
_PHP_OR_CODE = re.compile(
    r"^[ \t>]*+(?P<fence>```+|~~~+)[^`\n]*+\n.*?(?:(?P=fence)|\Z)|`[^`\n]{1,500}+`"
    r"|(?P<php><\?(?i:php\b|=|\s)"
    r"(?:\"(?:[^\"\\]|\\.)*+\"?|'(?:[^'\\]|\\.)*+'?|/\*.*?(?:\*/|\Z)"
    r"|(?://|#)(?:[^\n?]|\?(?!>))*+|[^?]|\?(?!>))*+(?P<end>\?>)?)",
    re.DOTALL | re.MULTILINE,
)


def blank_text(text: str) -> str:
    """Return `text` with a space for each character except line ends."""
    return re.sub(r"[^\r\n]", " ", text)


def blank_match(match: re.Match[str]) -> str:
    """Return the blanked text of `match`, as a replacement for `re.sub`."""
    return blank_text(match[0])


def mask_as_placeholder(match: re.Match[str]) -> str:
    """Return a replacement for `match` that `Prose.add_masked_text` reads as one word."""
    return PLACEHOLDER * len(match[0])


def mask_armored_blocks(text: str, require_end: bool = False) -> str:
    """Blank the PGP-signed messages, keys and certificates in `text`.

    A block with no END line extends to the end of `text`, unless `require_end` is set.
    """
    return _ARMORED_BLOCK.sub(
        lambda m: m[0] if require_end and not m["end"] else blank_match(m), text
    )


def mask_php(text: str) -> str:
    """Mask each `<?php ... ?>` in `text` that is outside backticks and code fences."""

    def mask_match(match: re.Match[str]) -> str:
        if not match["php"]:
            return match[0]
        before = text[max(match.start() - 80, 0) : match.start()].rstrip(" \t")[-1:]
        starts_line = before in ("", "\n", ">")
        if not (match["end"] or starts_line):  # a sentence that mentions the opening tag
            return match[0]
        fills_line = before != ">" and _LINE_END.match(text, match.end())
        is_block = starts_line and (fills_line or "\n" in match[0])
        return blank_match(match) if is_block else mask_as_placeholder(match)

    return _PHP_OR_CODE.sub(mask_match, text) if "<?" in text else text
