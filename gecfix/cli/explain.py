"""`gecfix explain`"""

import click

from gecfix.messages.rule_pages import read_rule_page
from gecfix.rules import RULES, check_rules

_REFERENCE_HEADER = """\
# Rules

<!-- Generated from gecfix/messages/rules by `gecfix explain --markdown > docs/rules.md`. -->

`--select`, `--ignore` and suppression comments take these names.
In each example, `-` marks the error and `+` its correction.
"""


def _complete_rule(_context: click.Context, _parameter: click.Parameter, prefix: str) -> list[str]:
    return [name for name in RULES if name.startswith(prefix)]


@click.command("explain")
@click.argument("rule", required=False, shell_complete=_complete_rule)
@click.option("--markdown", is_flag=True, help="Print Markdown; without RULE, the whole reference.")
def explain(rule: str | None, markdown: bool) -> None:
    """List the rules, or describe RULE with examples."""
    names = RULES if rule is None else (rule,)
    check_rules(names)
    pages = list(map(read_rule_page, names))
    if markdown:
        sections = [
            f"## {p.name}\n\n{p.summary}\n\n{p.description}\n\n{p.examples}\n" for p in pages
        ]
        click.echo("\n".join(sections if rule else [_REFERENCE_HEADER, *sections]), nl=False)
    elif rule:
        lines = pages[0].format_help().splitlines()
        click.echo(f"{click.style(rule, bold=True)}\n")
        for line in (line for line in lines if not line.startswith("```")):
            color = {"- ": "red", "+ ": "green"}.get(line[:2])
            click.echo(click.style(f"  {line}", fg=color) if color else line)
    else:
        width = max(map(len, names))
        for page in pages:
            click.echo(f"{page.name:{width}}  {page.summary}")
