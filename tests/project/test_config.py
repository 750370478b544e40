import os
from pathlib import Path

import pytest
from project_helpers import (
    ERROR_LINE,
    MIXED_TEXT,
    assert_error,
    list_findings,
    list_paths,
    run_git,
    write_files,
)

from gecfix import Checker


def test_precedence_of_config_overrides_and_options(model, gecfix):
    write_files(dict.fromkeys(("a.md", "essays/b.md", "sub/c.md"), MIXED_TEXT))
    write_files(
        {
            "gecfix.toml": 'ignore = ["spelling"]\n[[overrides]]\npaths = ["essays/"]\nlevel = "thorough"\n',
            "sub/pyproject.toml": '[tool.gecfix]\nselect = ["spelling"]\n',
        }
    )
    assert list_findings(gecfix) == [
        "a.md article",
        "essays/b.md article",
        "essays/b.md preposition",
        "sub/c.md spelling",
    ]
    assert list_findings(gecfix, "essays", "--level", "safe") == ["essays/b.md article"]
    assert list_findings(gecfix, "a.md", "--select", "spelling") == ["a.md spelling"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_config_and_word_list_in_legacy_encodings(model, gecfix, encoding, newline):
    config = f"# The café’s settings{newline}word-files\xa0= ['words']{newline}"
    Path("gecfix.toml").write_bytes(config.encode(encoding))
    Path("words").write_bytes(f"# Zoë’s{newline}teh{newline}".encode(encoding))
    write_files({"a.md": MIXED_TEXT})
    assert list_findings(gecfix) == ["a.md article"]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("levle = 'safe'", "did you mean 'level'"),
        ("ignore = ['speling']", "did you mean 'spelling'"),
        ("[[overrides]]\npaths = []\nselct = []", "did you mean 'select'"),
        ("level = 'SAFE'", "unknown level 'SAFE'; did you mean 'safe'"),
        ("level = “safe”", "straight quotes"),
        ("encoding = 'hex'", "unknown encoding"),
        ("level = ", "gecfix.toml"),
        ("word-files = ['missing']", "missing: No such file"),
        ("exclude = ['[z-a]']", "invalid path pattern '[z-a]'"),
        ('since = "a\\u0000b"', "`since` contains a NUL"),
        ('word-files = ["a\\u0000b"]', "`word-files` contains a NUL"),
        ("tool = {gecfix = 1}", "gecfix.toml"),
    ],
)
def test_invalid_config_is_reported(model, gecfix, config, message):
    write_files({"gecfix.toml": config})
    assert_error(gecfix("check"), message)


def test_invalid_pyproject_is_an_error_only_with_gecfix_table(model, gecfix):
    template = '[project]\nname = {{ name }}\ndependencies = ["gecfix"]\n'
    write_files({"template/pyproject.toml": template, "template/a.md": ERROR_LINE})
    assert list_paths(gecfix) == ["template/a.md"]
    write_files({"template/pyproject.toml": template + "[tool.gecfix]\n"})
    assert_error(gecfix("check"), "pyproject.toml")


@pytest.mark.parametrize("is_repository", [False, True])
def test_nested_word_list_extends_root_config(model, gecfix, is_repository):
    if is_repository:
        run_git("init")
    text = "We recieve teh mail. I dont mind. " + ERROR_LINE
    write_files(
        {"gecfix.toml": "exclude = ['old.md']\nwords = ['recieve']", ".gecfix-words": "dont"}
    )
    write_files({"sub/.gecfix-words": "teh", "sub/a.md": text, "sub/old.md": text, "b.md": text})
    assert list_findings(gecfix, keys=["path", "original"]) == [
        "b.md teh",
        "b.md is",
        "sub/a.md is",
    ]


def test_nested_config_keeps_root_word_list(model, gecfix):
    run_git("init")
    write_files({".gecfix-words": "teh", "sub/gecfix.toml": "", "sub/a.md": MIXED_TEXT})
    assert list_findings(gecfix) == ["sub/a.md article"]
    assert list_findings(gecfix, "--config", "sub/gecfix.toml") == ["sub/a.md article"]


def test_config_in_excluded_directory_is_not_read(model, gecfix):
    write_files(
        {"gecfix.toml": "exclude = ['old/']", "old/gecfix.toml": "[", "old/a.md": ERROR_LINE}
    )
    assert list_paths(gecfix) == list_paths(gecfix, "old/a.md") == []


@pytest.mark.parametrize(
    "config", ["words = ['', ' ']", "[[overrides]]\npaths = ['*']\nwords = ['']"]
)
def test_blank_words_suppress_nothing(model, gecfix, config):
    text = MIXED_TEXT + "\n这个问提很难。\n"
    write_files({"gecfix.toml": config, "a.md": text})
    assert len(list_findings(gecfix)) == len(Checker(words=[""]).check(text)) == 3


@pytest.mark.parametrize(
    "config",
    [
        "word-files = ['../outside']",
        "word-files = ['link']",
        "word-files = ['linked-directory/outside']",
        "baseline = '../outside'",
        "baseline = 'link'",
        "baseline = 'dangling-link'",
    ],
)
def test_discovered_config_cannot_leave_project(model, gecfix, project, config):
    outside = project.parent / "outside"
    outside.write_text("")
    Path("link").symlink_to(outside)
    Path("dangling-link").symlink_to(project.parent / "new")
    Path("linked-directory").symlink_to(project.parent)
    write_files({"gecfix.toml": config, "a.md": MIXED_TEXT})
    assert_error(gecfix("fix", "-i", input="d\n"), "outside the project")
    assert_error(gecfix("check", "--update-baseline"), "outside the project")
    assert outside.read_text() == "" and not (project.parent / "new").exists()


def test_default_word_list_cannot_link_outside_project(model, gecfix, project):
    Path(".gecfix-words").symlink_to(project.parent / "new")
    write_files({"a.md": MIXED_TEXT})
    assert_error(gecfix("fix", "-i", input="d\n"), "outside the project")
    assert not (project.parent / "new").exists()


def test_config_may_use_its_repository_but_not_git_directory(model, gecfix):
    run_git("init")
    write_files(
        {"words": "teh", "sub/gecfix.toml": "word-files = ['../words']", "sub/a.md": MIXED_TEXT}
    )
    assert list_findings(gecfix) == ["sub/a.md article"]
    write_files({"sub/gecfix.toml": "word-files = ['../.git/config']"})
    assert_error(gecfix("check"), ".git directory")


def test_explicit_config_may_leave_project(model, gecfix):
    write_files({"../words": "teh", "own.toml": "word-files = ['../words']", "a.md": MIXED_TEXT})
    assert list_findings(gecfix, "--config", "own.toml") == ["a.md article"]


@pytest.mark.parametrize("config", ["word-files = ['data']", "baseline = 'data'"])
def test_config_paths_are_bounded_regular_files(model, gecfix, config):
    write_files({"gecfix.toml": config})
    os.mkfifo("data")
    assert_error(gecfix("check"), "not a regular file")
    os.unlink("data")
    with open("data", "wb") as file:
        file.truncate(2**30)
    assert_error(gecfix("check"), "larger than the limit")
