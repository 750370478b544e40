"""`fix --interactive`: prompt for each edit."""

import sys
from pathlib import Path

import click

from gecfix.cli.console import print_message
from gecfix.finding import Finding, Report
from gecfix.markup.readers import read_prose
from gecfix.pipeline.finding_builder import drop_overlaps
from gecfix.pipeline.realignment import build_realigned_edits
from gecfix.pipeline.structure import filter_structure_preserving, group_findings
from gecfix.project.config import ConfigResolver
from gecfix.reports.full import FullWriter
from gecfix.reports.writer import format_suggestion
from gecfix.settings import Settings

_ANSWER_ALIASES = {"y": "a", "n": "r"}


class InteractivePrompt:
    """Shows findings on standard error, and reads answers from standard input.

    Args:
        configs: Selects the word list for "add to dictionary".
        settings: The settings of the run.
    """

    def __init__(self, configs: ConfigResolver, settings: Settings) -> None:
        self.has_quit = False
        self._configs, self._writer = configs, FullWriter(sys.stderr, settings)
        self._added_words: set[str] = set()

    def select_findings(self, report: Report) -> list[Finding]:
        """Return the accepted findings of `report`. Quitting keeps those accepted so far."""
        accepted: list[Finding] = []
        for group in group_findings(report.findings):
            word = group[0].dictionary_word or ""
            if self.has_quit or word.lower() in self._added_words:
                continue
            self._show_group(report, group)
            answer = _read_answer(group[0], can_add_word=bool(word))
            if answer == "a":
                accepted += group
            elif answer.isdigit():
                accepted.append(group[0].alternatives[int(answer) - 1])
            elif answer == "d":
                self._configs.add_word(Path(report.name), word)
                self._added_words.add(word.lower())
            self.has_quit = answer == "q"
        prose = read_prose(report.text, report.syntax, report.text_macros)
        # The alternatives of two neighbouring findings can overlap.
        verified = filter_structure_preserving(prose, report.syntax, drop_overlaps(accepted))
        for line in sorted({finding.line for finding in set(accepted) - set(verified)}):
            print_message(f"Line {line} was left alone: the edit would break its markup.")
        return verified

    def _show_group(self, report: Report, group: list[Finding]) -> None:
        for finding in group:
            click.echo(self._writer.format_finding(report, finding), err=True, nl=False)
        if len(build_realigned_edits(report.text, report.syntax, group)) > len(group):
            print_message("Accepting also resizes the cell's padding or the title's underline.")


def _read_answer(finding: Finding, can_add_word: bool) -> str:
    """Prompt until the answer is valid, and return its letter or digit. End of input means quit."""
    choices = {"a": "[a]ccept"} if finding.has_correction else {}
    for number, alternative in enumerate(finding.alternatives, 1):
        choices[str(number)] = f"[{number}] {format_suggestion(alternative)}"
    choices |= {"r": "[r]eject"} | ({"d": "add to [d]ictionary"} if can_add_word else {})
    choices["q"] = "[q]uit"
    question = ", ".join(choices.values()) + "? "
    while True:
        click.echo(question, err=True, nl=False)
        if not (line := sys.stdin.readline()):
            return "q"
        letter = line.strip().lower()[:1]
        answer = _ANSWER_ALIASES.get(letter, letter)
        if answer in choices:
            return answer
