import json
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from pre_commit.clientlib import load_config
from project_helpers import write_files

from gecfix.project import scaffold
from gecfix.project.word_lists import read_word_list

PROSE = "We recieve the frobnicator and the windoq from the pathz in the box.\n\n" * 3


@pytest.fixture
def repository(project):
    subprocess.run(["git", "init", "--quiet"], check=True)
    return project


def test_init_creates_valid_files_in_repository_root(model, gecfix, repository, monkeypatch):
    write_files({"docs/a.md": PROSE + "Call `pathz` or the quuxlet.\n"})
    monkeypatch.chdir("docs")
    assert gecfix("init").exit_code == 0
    assert read_word_list(repository / ".gecfix-words") == ["frobnicator", "pathz"]
    (hook,) = load_config(str(repository / ".pre-commit-config.yaml"))["repos"][0]["hooks"]
    assert [bool(re.search(hook["files"], name)) for name in ("a.MD", "a.py")] == [True, False]
    assert (repository / "gecfix.toml").exists()
    assert gecfix("check").exit_code == 1


def test_init_overwrites_nothing_and_prints_hook_entry(gecfix, repository):
    files = {
        "pyproject.toml": "[tool.gecfix]\n",
        ".gecfix-words": "mine\n",
        ".pre-commit-config.yaml": "repos: []\n",
    }
    write_files(files)
    assert "id: gecfix" in gecfix("init").stdout
    assert {path.name: path.read_text() for path in repository.iterdir() if path.is_file()} == files


def test_init_does_not_write_through_broken_link(gecfix, repository):
    Path("gecfix.toml").symlink_to("target.toml")
    assert gecfix("init").exit_code == 0
    assert not Path("target.toml").exists()


def test_init_outside_repository_writes_no_hook(gecfix, project):
    gecfix("init")
    assert sorted(path.name for path in project.iterdir()) == [".gecfix-words", "gecfix.toml"]


def test_hook_pins_git_origin(gecfix, repository, monkeypatch):
    record = {"url": "file:///srv/gecfix", "vcs_info": {"vcs": "git", "commit_id": "1234567"}}
    installed = SimpleNamespace(read_text=lambda _: json.dumps(record))
    monkeypatch.setattr(scaffold, "distribution", lambda _: installed)
    gecfix("init")
    (entry,) = load_config(".pre-commit-config.yaml")["repos"]
    assert (entry["repo"], entry["rev"]) == ("file:///srv/gecfix", "1234567")
