"""The files that `gecfix init` creates."""

import json
import re
from collections.abc import Sequence
from importlib.metadata import PackageNotFoundError, distribution
from urllib.parse import urlsplit

from gecfix.markup.readers import CODE_SYNTAX_BY_SUFFIX, SYNTAX_BY_FILENAME, SYNTAX_BY_SUFFIX

HOOK_CONFIG_NAME = ".pre-commit-config.yaml"
CONFIG_TEXT = """\
# Settings for gecfix. Words that it must never change are in .gecfix-words.

# level = "standard"    # safe, standard or thorough
# dialect = "american"  # or british; reports the other spelling
exclude = []            # patterns as in .gitignore
ignore = []             # rule names; `gecfix explain` lists them

# Your terms, reported under the rule `terminology`.
[replacements]
# Github = "GitHub"
"""


def format_word_list(terms: Sequence[str]) -> str:
    """Return the text of a word list with `terms`."""
    header = "# gecfix never changes these words, in any case. Delete any that is a typo."
    return "".join(f"{line}\n" for line in (header, *terms))


def format_hook_entry() -> str:
    """Return an item for pre-commit's `repos`.

    It pins the repository and commit that gecfix was installed from, if that was a git URL.
    Otherwise it runs the `gecfix` on PATH.
    """
    if origin := _read_git_origin():
        url, commit = map(json.dumps, origin)  # a JSON string is also a YAML string
        return f"""\
  - repo: {url}
    rev: {commit}
    hooks:
      - id: gecfix
        language_version: python3.14
        args: [--changed]
"""
    suffixes = "|".join(
        re.escape(s[1:]) for s in SYNTAX_BY_SUFFIX if s not in CODE_SYNTAX_BY_SUFFIX
    )
    names = "|".join(name for name, syntax in SYNTAX_BY_FILENAME.items() if syntax != "commit")
    return f"""\
  - repo: local
    hooks:
      - id: gecfix
        name: gecfix
        entry: gecfix check --level safe --changed
        language: system
        files: '(?i:\\.({suffixes}))$|(^|/)({names})$'
        require_serial: true
"""


def _read_git_origin() -> tuple[str, str] | None:
    """Return the URL and commit that the installer recorded (PEP 610), unless it has a password."""
    try:
        record = json.loads(distribution("gecfix").read_text("direct_url.json") or "{}")
    except PackageNotFoundError:
        return None
    vcs = record.get("vcs_info", {})
    is_shareable = vcs.get("vcs") == "git" and not urlsplit(record["url"]).password
    return (record["url"], vcs["commit_id"]) if is_shareable else None
