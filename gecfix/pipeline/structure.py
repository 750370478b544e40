"""Re-parse the fixed text, and drop edits that change its markup."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter

from gecfix.errors import GecfixError
from gecfix.finding import Finding
from gecfix.markup.prose import Prose
from gecfix.markup.readers import read_prose
from gecfix.pipeline.realignment import apply_realigned, count_misaligned_rows
from gecfix.settings import Syntax

MAX_PARSE_COUNT = 200  # keeps the time linear; findings not verified by then are dropped


def group_findings(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Partition `findings` into the groups that must be applied together, by group number."""
    get_group = attrgetter("group")
    return [list(group) for _, group in groupby(sorted(findings, key=get_group), get_group)]


def filter_structure_preserving(
    prose: Prose, syntax: Syntax, findings: Sequence[Finding]
) -> list[Finding]:
    """Return the findings that can be applied together without changing the markup.

    Groups are kept or dropped whole. Bisection isolates the offending groups in few parses.

    Args:
        prose: The parsed text that `findings` refer to.
        syntax: The syntax that `prose` was parsed with.
        findings: The findings to verify.
    """
    if not findings or syntax in ("lines", "tokens"):
        return list(findings)
    may_resize_cells = syntax == "rst" and any(finding.held for finding in findings)

    def describe_markup(parsed: Prose) -> object:
        return parsed.describe_structure(), may_resize_cells and count_misaligned_rows(
            parsed.source
        )

    expected = describe_markup(prose)
    kept: list[Finding] = []
    pending = [group_findings(findings)]
    for _ in range(MAX_PARSE_COUNT):
        if not pending:
            break
        groups = pending.pop()
        trial = kept + [finding for group in groups for finding in group]
        fixed_text = apply_realigned(prose.source, syntax, trial)
        try:
            actual = describe_markup(read_prose(fixed_text, syntax, prose.text_macros))
        except GecfixError:  # the edits made the document invalid
            actual = None
        if actual == expected:
            kept = trial
        elif len(groups) > 1:
            pending += groups[len(groups) // 2 :], groups[: len(groups) // 2]
    return sorted(kept, key=lambda finding: (finding.start, finding.end))
