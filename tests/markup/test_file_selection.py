"""Which files each syntax gets, from a directory search and from the hooks."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml

from gecfix.markup.readers import CODE_SYNTAX_BY_SUFFIX, SYNTAX_BY_SUFFIX

HOOKS_PATH = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
HOOKS = {hook["id"]: hook for hook in yaml.safe_load(HOOKS_PATH.read_text())}
COMMENT = "# It is teh end.\n"


def list_fixed_files(directory):
    return {p.name for p in directory.rglob("*") if p.is_file() and "the end" in p.read_text()}


def test_a_search_finds_documents_but_not_code(model, project, gecfix):
    documents = {"README", "CHANGES", "a.qmd", "a.Rmd", "a.adoc", "a.typ"}
    for name in (*documents, "changes", "LICENSE"):
        (project / name).write_text("It is teh end.\n")
    (project / "a.py").write_text(COMMENT)
    gecfix("fix")
    assert list_fixed_files(project) == documents
    gecfix("fix", "a.py")
    assert list_fixed_files(project) == {*documents, "a.py"}
    gecfix("undo")
    assert (project / "a.py").read_text() == COMMENT


def test_include_adds_source_files(model, project, gecfix):
    (project / "gecfix.toml").write_text('include = ["src/", "*.rb"]\nexclude = ["b.py"]')
    (project / "src").mkdir()
    for name in ("src/a.py", "src/b.py", "src/license_key.sh", "src/c.ini", "d.py", "e.rb"):
        (project / name).write_text(COMMENT)
    gecfix("fix", "--syntax", "text")
    assert not list_fixed_files(project)
    gecfix("fix")
    assert list_fixed_files(project) == {"a.py", "license_key.sh", "e.rb"}


@pytest.mark.parametrize("suffix", SYNTAX_BY_SUFFIX)
def test_each_suffix_has_a_hook(suffix):
    matching = {
        id for id, hook in HOOKS.items() if re.search(hook.get("files", "^$"), f"a{suffix}")
    }
    is_code = suffix in CODE_SYNTAX_BY_SUFFIX
    assert matching == ({"gecfix-code"} if is_code else {"gecfix", "gecfix-fix"})


@pytest.mark.parametrize("config", ["", "changed = true"])
def test_the_commit_hook_checks_the_message(model, project, gecfix, config):
    subprocess.run(["git", "init", "--quiet"], check=True)
    (project / "gecfix.toml").write_text(config)
    _, *arguments = shlex.split(HOOKS["gecfix-commit-msg"]["entry"])
    for message, exit_code in (("Close teh file\n", 1), ("Close the file\n# It is teh end.\n", 0)):
        (project / ".git/COMMIT_EDITMSG").write_text(message)
        assert gecfix(*arguments, ".git/COMMIT_EDITMSG").exit_code == exit_code
