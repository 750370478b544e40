"""Recognize data in a plain-text file: settings, delimited rows, word lists and logs."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from gecfix.edits.words import HAN_CHARACTER
from gecfix.markup.masking import blank_text

MIN_SENTENCE_WORDS = 3  # a shorter value after a colon is data, unless it ends like a sentence
MAX_WORDS_PER_FIELD = 1.5  # exclusive bound on the mean, for a row that is recognized alone
MAX_LIST_ENTRY_WORDS = 3

_LEVEL = r"(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL|SEVERE)"
_LOG_LINE = re.compile(
    r"\[?(?:\d{2,4}[-/.]\d\d[-/.]\d{2,4}[T ,]+|(?:[A-Z][a-z]{2} +){1,2}\d\d? |[IWEF]\d{4} )?"
    r"\d\d?:\d\d:\d\d|\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d|\[ *\d+\.\d+\]|\d{1,3}(?:\.\d{1,3}){3} +[-\[]"
    rf"|(?:\S{{1,40}} +){{0,3}}\[(?i:{_LEVEL}) *\]"
    rf"|(?:\d\S{{0,40}} +){{0,2}}{_LEVEL}(?::\S|\s+[^A-Z\s])"
    r"|[\w./\\-]{1,200}:\d+:|Traceback \(most recent|[\w.]{1,200}(?:Error|Exception): "
)
_JSON_LINE = re.compile(r"[\[{ ]*+\"[^\"]{1,80}\" ?: ?[\"\[{\dtfn-]")
_ASSIGNMENT = re.compile(
    r"(?:export |set )?[A-Za-z_$][\w.\[\]$/-]*+[ \t]*+[:+?]?=(?!=)(?P<value>.*)"
)
_KEY_VALUE = re.compile(
    r"(?P<key>[A-Za-z_][\w./-]*+(?: [\w./-]++){0,2})[ \t]*+:(?!//)(?P<value>.*)", re.ASCII
)
_PROSE_LABELS = frozenset(
    "note notes nb n.b. ps p.s. tip hint warning caution important remember reminder example "
    "question answer q a todo update edit conclusion".split()
)
_CAPITALIZED_KEY = re.compile(r"[A-Z][A-Za-z. ]*\d*")
_SENTENCE_END = re.compile(r"[.?!。？！…][\"'”’)]*$")
_LIST_MARKER = re.compile(r"(?:[-*+•>]|\(?(?:[\d.]{1,8}|[a-z])[.)]|#{1,6})[ \t]+")
_QUOTED_FIELD = re.compile(r"(?<![^,;|])\"(?:[^\"]|\"\")*+\"(?![^,;|])")
_BARE_ENTRY = re.compile(r"\w[\w '’./-]*")


def mask_data(text: str) -> str:
    """Return `text`, which has LF line ends, with its data lines blanked."""
    lines = text.split("\n")
    if _is_word_list([line.strip() for line in lines if line.strip()]):
        return blank_text(text)
    results: list[str] = []
    for has_text, group in groupby(lines, lambda line: bool(line.strip())):
        paragraph = list(group)
        flags = _classify_lines(paragraph) if has_text else [False] * len(paragraph)
        results += (" " * len(line) if is_data else line for line, is_data in zip(paragraph, flags))
    return "\n".join(results)


def _classify_lines(paragraph: Sequence[str]) -> list[bool]:
    """Return whether each line of `paragraph` is data."""
    lines = [line.strip() for line in paragraph]
    if _is_word_list(lines[lines[0].endswith(":") :]):
        return [index > 0 or not line.endswith(":") for index, line in enumerate(lines)]
    rows = {index for delimiter in ",;|\t" for index in _find_rows(lines, delimiter)}
    flags: list[bool] = []
    data_indent = None  # of the last data line, whose value may continue on indented lines
    for index, line in enumerate(lines):
        indent = len(paragraph[index]) - len(paragraph[index].lstrip())
        if data_indent is not None and (indent > data_indent or line.startswith("- ")):
            flags.append(True)
            continue
        is_wrapped = bool(flags) and not flags[-1] and _is_unfinished(lines[index - 1])
        is_data = index in rows or _is_record(lines, index, is_wrapped)
        data_indent = indent if is_data else None
        flags.append(is_data)
    return flags


def _count_words(text: str) -> int:
    """Count the words in `text`, taking two Han characters for one word."""
    return max(len(text.split()), len(HAN_CHARACTER.findall(text)) // 2)


def _is_unfinished(line: str) -> bool:
    return _count_words(line) > MAX_LIST_ENTRY_WORDS and not line.endswith((*".?!:",))


def _is_word_list(lines: Sequence[str]) -> bool:
    """Return whether `lines` are short entries, at least half of them single words."""
    word_counts = []
    for line in lines:
        word_counts.append(_count_words(line))
        if word_counts[-1] > MAX_LIST_ENTRY_WORDS or not _BARE_ENTRY.fullmatch(line):
            return False
        if word_counts[-1] > 1 and (line.endswith(".") or _LIST_MARKER.match(line)):
            return False
    single_count = sum(" " not in line and count <= 2 for line, count in zip(lines, word_counts))
    return single_count >= max(2, len(lines) / 2)


def _find_rows(lines: Sequence[str], delimiter: str) -> Iterator[int]:
    """Yield the indexes of the `lines` that are rows of fields separated by `delimiter`."""

    def split_fields(line: str) -> list[str]:
        if delimiter not in line or _LIST_MARKER.match(line) or line.startswith("|"):
            return []
        return _QUOTED_FIELD.sub("0", line).split(delimiter)

    rows = list(map(split_fields, lines))
    # Consecutive lines with as many fields are one table, if one of them is clearly a row.
    for field_count, group in groupby(range(len(rows)), lambda index: len(rows[index])):
        indexes = list(group)
        if field_count < 2:
            continue
        if delimiter == "\t":
            is_table = len(indexes) > 1 or not _SENTENCE_END.search(rows[indexes[0]][0])
        else:
            is_wrapped = indexes[0] > 0 and _is_unfinished(lines[indexes[0] - 1])
            is_table = not is_wrapped and any(_is_row(rows[index]) for index in indexes)
        if is_table:
            yield from indexes


def _is_row(fields: Sequence[str]) -> bool:
    is_spaced = any(field.startswith(" ") for field in fields)
    if sum(map(bool, fields)) < 2 + is_spaced or (is_spaced and not fields[-1]):
        return False
    # A field of three digits may be part of a number such as 1,000.
    if not is_spaced and (fields[0].isdigit() and not fields[1][:3].isdigit()):
        return True
    has_number = not is_spaced and any(f.isdigit() and len(f) != 3 for f in fields[1:])
    is_compact = sum(map(_count_words, fields)) < MAX_WORDS_PER_FIELD * len(fields)
    return (is_compact or has_number) and not _SENTENCE_END.search(fields[-1])


def _is_record(lines: Sequence[str], index: int, is_wrapped: bool) -> bool:
    """Return whether `lines[index]` is a log entry or a key with a value.

    `is_wrapped` says that the previous line is prose that stops in the middle of a sentence.
    """
    line = lines[index]
    if _LOG_LINE.match(line) or _JSON_LINE.match(line):
        return not is_wrapped
    if not (match := _ASSIGNMENT.match(line) or _KEY_VALUE.match(line)):
        return False
    value = match["value"].strip()
    is_finished = bool(_SENTENCE_END.search(value))
    is_short = _count_words(value) < MIN_SENTENCE_WORDS and not is_finished
    if match.re is _ASSIGNMENT:
        return is_short or not is_wrapped
    key = match["key"]
    is_capitalized = bool(_CAPITALIZED_KEY.fullmatch(key))
    if not value:
        return not (is_wrapped or is_capitalized or " " in key or key in _PROSE_LABELS)
    if is_short:
        return not value.endswith(",")
    if is_wrapped or " " in key or key.lower() in _PROSE_LABELS:
        return False
    if not is_capitalized or key in ("ERROR", "INFO", "DEBUG", "WARN", "FATAL"):
        return True
    # "Anna: I am late." is dialogue. Unfinished values on adjacent lines are headers.
    neighbours = (*lines[max(index - 1, 0) : index], *lines[index + 1 : index + 2])
    return not is_finished and any(_KEY_VALUE.match(n) and n[0].isupper() for n in neighbours)
