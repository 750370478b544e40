"""A report's text as HTML paragraphs, with its findings marked in place."""

import html
import re
from collections.abc import Iterator

from gecfix.finding import Finding, Report
from gecfix.reports.writer import escape_unprintable, format_notes

_PARAGRAPH_BREAK = re.compile(r"(?>\r\n?|\n)(?:[ \t]*+(?>\r\n?|\n))+")
_SOFT_BREAK = re.compile(r"(?<=[\w,])\r?\n(?=[a-z])")  # inside a sentence; a phone reflows it
_LINE_CONTENT = re.compile(r"[^\r\n\t]+")


def escape_text(text: str) -> str:
    """Return `text` as HTML that shows its markup and control characters literally."""
    escaped = html.escape(_LINE_CONTENT.sub(lambda match: escape_unprintable(match[0]), text))
    return _SOFT_BREAK.sub(r'<span class="soft-break">\g<0></span>', escaped)


def escape_name(name: str) -> str:
    """Like `escape_text`, for the file `name`, whose line breaks are escaped too."""
    return html.escape(escape_unprintable(name))


def format_marked_text(report: Report, first_number: int) -> Iterator[str]:
    """Yield the HTML of each paragraph of `report`. Its findings count from `first_number`."""
    text, offset = report.text, 0
    parts: list[str] = []
    notes: list[str] = []
    for number, finding in enumerate([*report.findings, None], first_number):
        first, *paragraphs = _PARAGRAPH_BREAK.split(
            text[offset : finding.start if finding else None]
        )
        parts.append(escape_text(first))
        for paragraph in paragraphs:
            yield _format_paragraph(parts, notes)
            parts, notes = [escape_text(paragraph)], []
        if finding:
            parts.append(_format_mark(finding, number))
            notes.append(_format_note(finding, number))
            offset = finding.end
    yield _format_paragraph(parts, notes)


def _format_paragraph(parts: list[str], notes: list[str]) -> str:
    content = "".join(parts).strip("\r\n")
    note_list = f'<ol class="notes">{"".join(notes)}</ol>' if notes else ""
    return f'<div class="paragraph"><p>{content}</p>{note_list}</div>\n' if content else ""


def _format_mark(finding: Finding, number: int) -> str:
    sides = (("del", finding.original), ("ins", finding.replacement))
    if not finding.has_correction:
        content = f"<u>{escape_text(finding.original)}</u>"
    else:
        content = "".join(f"<{tag}>{escape_text(text)}</{tag}>" for tag, text in sides)
    return (
        f'<span class="finding" tabindex="0" data-rule="{finding.rule}" data-number="{number}" '
        f'aria-describedby="note-{number}">{content}</span>'
    )


def _format_note(finding: Finding, number: int) -> str:
    details = "".join(f"<small>{escape_text(note)}</small>" for note in format_notes(finding))
    return (
        f'<li id="note-{number}" value="{number}" lang="{finding.message_language}">'
        f"<b>{finding.rule}</b> {escape_text(finding.message)}{details}</li>"
    )
