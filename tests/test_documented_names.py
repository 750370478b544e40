"""Every name in the manual exists, and every released name still does."""

import inspect
import json
import re
import tomllib
from pathlib import Path

import click
import msgspec
import pytest
from project_helpers import ERROR_LINE, MIXED_TEXT, list_findings, write_files

import gecfix as api
from gecfix.cli import cli
from gecfix.rules import RULES
from gecfix.settings import Override, Settings

ROOT = Path(__file__).parents[1]
EXAMPLE_CONFIG = (ROOT / "gecfix.toml.example").read_text()
PAGES = {path.name: path.read_text() for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
USER_PAGES = (
    "README.md",
    "usage.md",
    "configuration.md",
    "models.md",
    "editor-and-api.md",
    "markup.md",
    "word.md",
)
OTHER_TOOLS_OPTIONS = {"--all-files", "--from-ref", "--to-ref"}  # pre-commit's

# The names of release 0.1.0. Add to these; never remove one.
LINT_OPTIONS = (
    "--syntax --language --output-format --m2-unit --exclude --changed --since --baseline "
    "--stdin-filename --encoding --config --level --select --ignore --model --device --threads --no-cache"
)
RELEASED_OPTIONS = {
    "check": f"{LINT_OPTIONS} --update-baseline",
    "fix": f"{LINT_OPTIONS} --diff --interactive -i",
    "undo": "",
    "models list": "",
    "models install": "",
    "models remove": "--all",
    "server": "--stdio",
    "train": "--config --set",
    "corrupt": "--config --set",
    "evaluate": "--outputs --metric --by-type --cged --level --select --ignore --model",
    "calibrate": "--model --clean --precision",
}
RELEASED_VALUES = {
    "level": "safe standard thorough",
    "syntax": "auto text markdown rst latex html lines tokens",
    "language": "auto en zh",
    "output-format": "full concise json sarif github m2",
    "m2-unit": "character word",
    "device": "auto cpu cuda",
}
RELEASED_KEYS = (
    "level syntax language select ignore exclude words word-files encoding changed since baseline "
    "output-format m2-unit stdin-filename model device threads no-cache overrides"
)


def find_command(words):
    """Return the command that `words` start with, or None."""
    command, remaining = cli, list(words)
    while isinstance(command, click.Group) and remaining:
        command = command.get_command(click.Context(command), remaining.pop(0))
    return command


def get_option_names(command):
    parameters = command.get_params(click.Context(command))
    return {
        name for parameter in parameters for name in (*parameter.opts, *parameter.secondary_opts)
    }


def get_table_names(page, heading):
    """Return the code spans in the first column of the first table after `heading`."""
    table = re.search(r"\|---.*\n((?:\|.*\n)+)", PAGES[page].partition(heading)[2])[1]
    return [
        name for row in table.splitlines() for name in re.findall(r"`(.+?)`", row.split("|")[1])
    ]


@pytest.mark.parametrize(("name", "options"), RELEASED_OPTIONS.items())
def test_released_commands_and_options_exist(name, options):
    assert set(options.split()) <= get_option_names(find_command(name.split()))


@pytest.mark.parametrize(("key", "values"), RELEASED_VALUES.items())
def test_released_values_are_accepted(key, values):
    (option,) = (option for option in find_command(["check"]).params if f"--{key}" in option.opts)
    for value in values.split():
        assert value in option.type.choices
        assert msgspec.to_builtins(msgspec.convert({key: value}, Settings))[key] == value


def test_command_lines_in_manual_use_existing_names():
    pattern = r"(?:^ *(?:- run: )?|`|bin/)gecfix ((?:[a-z]+\b)(?:\\\n|[^`\n#|;&<])*)"
    code_blocks = re.compile(r"```.*?```|`[^`]+`", re.DOTALL)
    code = "\n".join(block for page in PAGES.values() for block in code_blocks.findall(page))
    command_lines = re.findall(pattern, code, re.MULTILINE)
    assert len(command_lines) > 10
    for words in map(str.split, command_lines):
        command = find_command(words)
        assert command, words
        options = {word.partition("=")[0] for word in words if word.startswith("--")}
        assert options <= get_option_names(command), words


@pytest.mark.parametrize("page", USER_PAGES)
def test_options_in_prose_exist(page):
    existing = set().union(
        *(get_option_names(find_command(name.split())) for name in RELEASED_OPTIONS)
    )
    assert set(re.findall(r"`(--[a-z][a-z0-9-]*)", PAGES[page])) <= existing | OTHER_TOOLS_OPTIONS


def test_example_config_shows_every_key(model, gecfix):
    data = tomllib.loads(EXAMPLE_CONFIG.replace("\n#: ", "\n"))
    assert set(RELEASED_KEYS.split()) <= set(data) == set(Settings.__struct_encode_fields__)
    assert set().union(*data["overrides"]) == set(Override.__struct_encode_fields__)
    msgspec.convert(data, Settings)
    write_files({"gecfix.toml": EXAMPLE_CONFIG, "a.md": MIXED_TEXT})
    assert list_findings(gecfix) == ["a.md spelling", "a.md article"]


def test_config_samples_in_manual_are_valid(model, gecfix):
    samples = re.findall(r"```toml\n(.*?)```", PAGES["configuration.md"], re.DOTALL)
    assert samples
    for sample in samples:
        write_files({"gecfix.toml": sample})
        assert gecfix("check").exit_code == 0


def test_documented_rules_and_json_fields_exist(model, gecfix):
    assert re.findall(r"^## (.*)", PAGES["rules.md"], re.MULTILINE) == list(RULES)
    (row,) = re.findall(r"^\| `json` \|(.*)", PAGES["usage.md"], re.MULTILINE)
    (record,) = json.loads(gecfix("check", "-", "--output-format", "json", input=ERROR_LINE).stdout)
    assert {"path"} < set(re.findall(r"`(\w+)`", row)) <= set(record)


def test_api_reference_matches_code(model):
    page = "editor-and-api.md"
    signatures = re.findall(r"^### `([\w.]+)\((.*)\)", PAGES[page], re.MULTILINE)
    assert len(signatures) >= 3
    for name, documented in signatures:
        function = getattr(api.Checker, name.partition(".")[2] or "__init__")
        _, *parameters = inspect.signature(function).parameters.values()
        actual = ", ".join(str(p.replace(annotation=p.empty)) for p in parameters)
        assert actual.replace("'", '"') == documented
    options = {name: getattr(Settings(), name) for name in get_table_names(page, "### `Checker(")}
    (finding,) = api.Checker(**options).check(ERROR_LINE)
    assert isinstance(finding, api.Finding)
    assert [
        name for name in get_table_names(page, "### `Finding`") if not hasattr(finding, name)
    ] == []
    assert set(api.__all__) <= set(dir(api))
