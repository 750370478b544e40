"""The rules' descriptions, for `gecfix explain`, the docs, SARIF and editors' links.

Each is a Markdown file in `rules/`: a heading, a summary, a description and a block of examples.
"""

from pathlib import Path
from typing import NamedTuple


class RulePage(NamedTuple):
    """The parts of the page of the rule `name`, as Markdown."""

    name: str
    summary: str
    description: str
    examples: str

    def format_help(self) -> str:
        """Return the page without its heading, and with the ways to suppress the rule."""
        suppression = (
            f"To suppress one finding, add the comment `gecfix: ignore {self.name}`.\n"
            f'To turn the rule off, add `ignore = ["{self.name}"]` to gecfix.toml.'
        )
        return "\n\n".join((self.summary, self.description, self.examples, suppression))


def get_rule_path(name: str) -> Path:
    """Return the absolute path of the page of the rule `name`."""
    return Path(__file__).absolute().with_name("rules") / f"{name}.md"


def read_rule_page(name: str) -> RulePage:
    """Parse the page of the rule `name`."""
    _, summary, description, examples = (
        get_rule_path(name).read_text("utf-8").strip().split("\n\n", 3)
    )
    return RulePage(name, summary, description, examples)
