"""The base classes of the output formats, and the text that they share."""

import os
import re
from abc import ABC, abstractmethod
from typing import TextIO

from gecfix.finding import ALIGNMENT, ANCHOR, LINE_BREAK, NO_CORRECTION, Finding, Report
from gecfix.messages import create_message, load_templates
from gecfix.settings import Settings

# A terminal would interpret control characters and direction overrides instead of showing them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# Fillers, joiners and variation selectors have no glyph, although `str.isprintable` accepts them.
_BLANK_GLYPH = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)
_HELD_MESSAGE_KEYS = {
    ANCHOR: "held-anchor",
    ALIGNMENT: "held-alignment",
    LINE_BREAK: "held-line-break",
    NO_CORRECTION: "held-no-correction",
}


def escape_unprintable(text: str) -> str:
    """Return `text` with Python escapes for the characters that a terminal would interpret."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def escape_invisible(text: str) -> str:
    """Return `text` with Python escapes for every character without a glyph, except U+0020."""
    return "".join(
        character
        if character.isprintable() and not _BLANK_GLYPH.match(character)
        else ascii(character)[1:-1]
        for character in text
    )


def format_suggestion(finding: Finding) -> str:
    """Describe the edit of `finding`, quoting every character that it removes or inserts."""
    source, target = map(escape_invisible, (finding.original, finding.replacement))
    action = "replace" if source and target else "insert" if target else "remove"
    key = f"suggest-{action if finding.has_correction else 'check'}"
    return create_message(key, source=source, target=target).render(finding.message_language)


def format_held_note(finding: Finding) -> str:
    """Return why `fix` does not apply `finding`, or an empty string if it does."""
    if not finding.held:
        return ""
    key = _HELD_MESSAGE_KEYS.get(finding.held)
    reason = load_templates()[key] if key else finding.held
    return create_message("held", reason=reason).render(finding.message_language)


def format_notes(finding: Finding) -> list[str]:
    """Return a line for each alternative of `finding`, and one if it is held."""
    notes = [
        create_message("suggest-alternative", suggestion=format_suggestion(other)).render(
            finding.message_language
        )
        for other in finding.alternatives
    ]
    return [*notes, format_held_note(finding)] if finding.held else notes


def format_explanation(finding: Finding) -> str:
    """Return the message and suggestion of `finding`, and the reason if it is held."""
    message = create_message(
        "explanation",
        message=escape_unprintable(finding.message),
        suggestion=format_suggestion(finding),
    )
    held = f" ({format_held_note(finding)})" if finding.held else ""
    return message.render(finding.message_language) + held


class Writer(ABC):
    """An output format.

    Args:
        stream: The destination.
        settings: The settings of the run.
    """

    def __init__(self, stream: TextIO, settings: Settings) -> None:
        self.stream, self.settings = stream, settings

    @abstractmethod
    def write(self, report: Report) -> None:
        """Write the findings of `report`, which covers a file or one chunk of it."""

    def close(self) -> None:  # noqa: B027 - most formats have no trailer
        """Write the trailer that follows the last report."""


class FindingWriter(Writer):
    """An output format with one entry for each finding."""

    def write(self, report: Report) -> None:
        self.stream.write("".join(self.format_finding(report, f) for f in report.findings))

    @abstractmethod
    def format_finding(self, report: Report, finding: Finding) -> str:
        """Return the entry for `finding`, which belongs to `report`."""


class TerminalWriter(FindingWriter):
    """An output format for people. It honours `NO_COLOR` and `FORCE_COLOR`."""

    def __init__(self, stream: TextIO, settings: Settings) -> None:
        super().__init__(stream, settings)
        is_terminal = stream.isatty() and os.environ.get("TERM") != "dumb"
        is_requested = is_terminal or bool(os.environ.get("FORCE_COLOR"))
        self._use_color = is_requested and not os.environ.get("NO_COLOR")

    def apply_style(self, text: str, style: str) -> str:
        """Return `text` in the rich `style`, such as "bold", if colour is on."""
        if not self._use_color:
            return text
        from rich.style import Style

        return Style.parse(style).render(text)

    def format_heading(self, report: Report, finding: Finding) -> str:
        """Return `path:line:column: rule` for `finding`, with the path of `report`."""
        path = self.apply_style(escape_unprintable(report.name), "bold")
        return f"{path}:{finding.line}:{finding.column}: {self.apply_style(finding.rule, 'red')}"
