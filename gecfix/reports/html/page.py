"""The frame of the HTML report: its head, controls and counts."""

import base64
import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gecfix.messages import create_message
from gecfix.reports.html.text import escape_name, escape_text
from gecfix.settings import LanguageCode

_STYLE, _SCRIPT = (
    Path(__file__).with_name(name).read_text("utf-8") for name in ("report.css", "report.js")
)
_MAX_EXPANDED_FILES = 10  # a longer table of files starts collapsed


class FileCounts(NamedTuple):
    """The number of findings of each rule in the file `name`."""

    name: str
    rule_counts: Counter[str]


def format_page_start(files: Sequence[FileCounts], language: LanguageCode) -> str:
    """Return the page up to its texts, with the counts of `files` and labels in `language`."""
    totals = sum((file.rule_counts for file in files), Counter[str]())
    title = _format_label("title", language)
    summary = _format_label(
        "totals" if totals else "empty",
        language,
        finding_count=totals.total(),
        affected_count=sum(bool(file.rule_counts) for file in files),
        file_count=len(files),
    )
    controls = _format_controls(files, totals, language) if totals else ""
    # The policy allows only this style and script, so the page cannot load or run anything else.
    policy = (
        f"default-src 'none'; style-src {_hash_source(_STYLE)}; script-src {_hash_source(_SCRIPT)}"
    )
    return f"""<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<style>{_STYLE}</style>
<body data-view="changes">
<header><h1>{title}</h1><p>{summary}</p></header>
{controls}<main>
"""


def format_page_end() -> str:
    """Return the page after its texts."""
    tooltip = '<div id="tooltip" role="tooltip" hidden></div>'
    return f"</main>\n{tooltip}\n<script>{_SCRIPT}</script>\n</body>\n</html>\n"


def _format_controls(
    files: Sequence[FileCounts], totals: Counter[str], language: LanguageCode
) -> str:
    def format_label(key: str) -> str:
        return _format_label(key, language)

    filters = "\n".join(
        f'<label><input type="checkbox" value="{rule}" checked autocomplete="off">'
        f'<span>{rule}</span><progress value="{count}" max="{max(totals.values())}" '
        f'aria-hidden="true"></progress><b>{count:,}</b></label>'
        for rule, count in totals.most_common()
    )
    views = "".join(
        f'<label><input type="radio" name="view" value="{view}" autocomplete="off"'
        f"{' checked' * (view == 'changes')}>{format_label(view)}</label>"
        for view in ("changes", "original", "corrected")
    )
    return f"""<fieldset id="rules"><legend>{format_label("rules")}</legend>
<div>{filters}</div>
<button value="all">{format_label("all")}</button>
<button value="none">{format_label("none")}</button>
</fieldset>
{_format_file_table(files, totals, language)}
<div id="views" role="radiogroup" aria-label="{format_label("view")}">{views}
<span>{format_label("hint")}</span></div>
"""


def _format_file_table(
    files: Sequence[FileCounts], totals: Counter[str], language: LanguageCode
) -> str:
    rules = [rule for rule, _ in totals.most_common()]
    headings = [_format_label("file", language), _format_label("total", language), *rules]
    rows = [
        f'<tr><th scope="row"><a href="#file-{number}">{escape_name(name)}</a></th>'
        f"<td>{counts.total():,}</td>"
        + "".join(f"<td>{counts[rule] or ''}</td>" for rule in rules)
        + "</tr>\n"
        for number, (name, counts) in enumerate(files, 1)
        if counts
    ]
    return f"""<details{" open" * (1 < len(rows) <= _MAX_EXPANDED_FILES)}>
<summary>{_format_label("files", language)}</summary><div><table>
<tr>{"".join(f'<th scope="col">{heading}</th>' for heading in headings)}</tr>
{"".join(rows)}
</table></div></details>"""


def _format_label(key: str, language: LanguageCode, **counts: int) -> str:
    arguments = {name: f"{count:,}" for name, count in counts.items()}
    return escape_text(create_message(f"html-{key}", **arguments).render(language))


def _hash_source(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
