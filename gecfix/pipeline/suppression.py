"""`gecfix: ignore`, `off`, `on` and `ignore-file` comments, with optional rules and a reason."""

import difflib
import re
from bisect import bisect_left

from gecfix.errors import GecfixError
from gecfix.finding import LineIndex
from gecfix.markup.prose import Prose
from gecfix.rules import RULES
from gecfix.schema import format_unknown_name

Span = tuple[int, int]

# A word with at least this difflib ratio to a rule name is a typo, not the start of a reason.
MIN_TYPO_SIMILARITY = 0.8
_DIRECTIVE = re.compile(r"\W*gecfix:\s*([a-z-]*[a-z])((?:[\s,\[]+[a-z](?:[a-z-]*[a-z])?)*)")
_ACTIONS = ("ignore", "ignore-file", "off", "on")


class Suppressions:
    """The source ranges in which comments suppress each rule.

    `ignore` covers its own line if that has prose, and otherwise the next block.

    Args:
        prose: The parsed document.

    Raises:
        GecfixError: A comment has an unknown action or a misspelled rule name.
    """

    def __init__(self, prose: Prose) -> None:
        self._prose, self._lines = prose, LineIndex(prose.source)
        spans: dict[str, list[Span]] = {rule: [] for rule in RULES}
        off_offsets: dict[str, int] = {}
        for start, end, text in sorted(prose.comments):
            if not (directive := _DIRECTIVE.match(text)):
                continue
            action = directive[1]
            try:
                if action not in _ACTIONS:
                    raise GecfixError(format_unknown_name("comment", action, _ACTIONS))
                rules = _parse_rules(directive[2])
            except GecfixError as error:
                raise GecfixError(f"line {self._lines.get_position(start)[0]}: {error}") from None
            for rule in rules:
                if action == "off":
                    off_offsets.setdefault(rule, start)
                elif action == "on":
                    spans[rule].append((off_offsets.pop(rule, start), start))
                elif action == "ignore":
                    spans[rule].append(self._find_ignored_span(start, end))
                else:
                    spans[rule].append((0, len(prose.source)))
        for rule, start in off_offsets.items():
            spans[rule].append((start, len(prose.source)))
        self._spans = {rule: _merge_spans(rule_spans) for rule, rule_spans in spans.items()}

    def covers(self, rule: str, offset: int) -> bool:
        """Return whether a finding of `rule` that starts at source `offset` is suppressed."""
        index = bisect_left(self._spans[rule], (offset + 1, 0))
        return bool(index) and offset <= self._spans[rule][index - 1][1]

    def _find_ignored_span(self, start: int, end: int) -> Span:
        source, blocks = self._prose.source, self._prose.blocks
        line_start, line_end = self._lines.get_line_span(self._lines.get_position(start)[0])
        if re.search(r"\w", source[line_start:start] + source[end:line_end]):
            return line_start, line_end
        index = bisect_left(blocks, end, key=lambda block: block.mapped_text.starts[0])
        block_ends = [block.mapped_text.ends[-1] for block in blocks[max(index - 1, 0) : index + 1]]
        return end, next((block_end for block_end in block_ends if block_end > line_end + 2), end)


def _parse_rules(arguments: str) -> list[str]:
    """Return the rule names that `arguments` starts with, or all rules. The rest is a reason."""
    rules = []
    for word in re.findall("[a-z-]+", arguments):
        if word in RULES:
            rules.append(word)
        elif difflib.get_close_matches(word, RULES, cutoff=MIN_TYPO_SIMILARITY):
            raise GecfixError(format_unknown_name("rule", word, RULES))
        elif not (rules and word == "and"):
            break
    return rules or list(RULES)


def _merge_spans(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
