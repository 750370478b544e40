"""Patterns for spans that are not prose in any syntax: code, URLs, paths and identifiers."""

import re

from gecfix.edits.words import PLACEHOLDER

_NAME = r"[A-Za-z0-9_]"
_PATH = r"[A-Za-z0-9_.~%+=@*$/\\-]"
_URL = r"[!#-&(-;=?-_a-~]"  # printable ASCII, less quotes and angle brackets
_URL_END = r"[A-Za-z0-9_/=#}*-]"

# Each pattern matches only at the start of a run of its characters, which keeps the search linear.
_PATTERNS = {
    "backticks": r"(?::[a-z]{1,20}:|\{[a-z:-]{1,20}\})?(?<!`)(?P<ticks>`+)(?!`)"
    r"(?:[^`]|(?!(?P=ticks)(?!`))`++){1,2000}+(?P=ticks)(?!`)",
    "role": rf"(?::[a-z]{{1,20}}:|\{{[a-z:-]{{1,20}}\}}){PLACEHOLDER}",
    "template": r"\{\{[^{}]*\}\}|\{%[^%]*%\}|\$\{[^{}]*\}|\{[^{}\s]*\}",
    "link target": r"(?<=\])\([^\s()]*\)",
    "tag": r"</?[A-Za-z][^<>\s]*(?:\s[^<>=]*=[^<>]*)?>",
    "maths": r"\$\$[^$]+\$\$|(?<![\w$])\$(?![\s\d])[^$]{1,300}(?<!\s)\$(?!\d)",
    "URL": rf"(?<![A-Za-z])(?:[A-Za-z]{{2,12}}://|www\.|mailto:)(?:{_URL}|'(?=\w))*{_URL_END}",
    "e-mail": r"(?<![\w.+-])[A-Za-z0-9_.+-]++@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*",
    "path or data": rf"(?<!{_PATH})(?![A-Za-z-]++/[A-Za-z-]++(?!\.?[\w/\\+=]))(?![\d/.-]++(?!\w))"
    rf"(?={_PATH}*?[/\\=]){_PATH}*[A-Za-z0-9_*=/](?<!\s[/=])",
    "flag": r"(?<![\w)\"'-])--?[A-Za-z][A-Za-z0-9_-]*+",
    "variable or handle": rf"(?<!\w)(?:[$@%#][A-Za-z]|\.[a-z]){_NAME}*+(?:[.-]{_NAME}++)*+",
    "identifier": rf"(?<![A-Za-z0-9_.])(?!(?:[A-Za-z]\.){{2}}|[ei]\.[ge]\b|[\d.]++(?![A-Za-z_]))"
    rf"(?={_NAME}*?(?:[A-Za-z0-9]_+[A-Za-z0-9]|\.[a-z_]|::\w|\w\(\))|{_NAME}{{32}})"
    rf"{_NAME}++(?:(?:\.|::){_NAME}++)*+(?:\(\))?",
}
NON_PROSE = re.compile("|".join(f"(?:{pattern})" for pattern in _PATTERNS.values()))
