"""The options that several commands share. Most are also keys in the config file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click

from gecfix.settings import Device, LanguageChoice, Level, OutputFormat, Syntax


def _build_choice(literal: object) -> click.Choice[str]:
    return click.Choice(get_args(literal))


def _split_commas(
    _context: click.Context, _parameter: click.Parameter, values: tuple[str, ...]
) -> tuple[str, ...]:
    return tuple(part.strip() for value in values for part in value.split(",") if part.strip())


def _combine_options[Command: Callable[..., Any]](
    *options: Callable[[Any], Any],
) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def runtime_options[Command: Callable[..., Any]](command: Command) -> Command:
    """Add the device, thread and cache options to `command`."""
    return _combine_options(
        click.option(
            "--device", type=_build_choice(Device), help="Default: a working GPU, or else the CPU."
        ),
        click.option(
            "--threads", type=click.IntRange(0, 1024), metavar="N", help="Default: every core."
        ),
        click.option("--no-cache", is_flag=True, help="Neither read nor write the cache."),
    )(command)


def model_options[Command: Callable[..., Any]](command: Command) -> Command:
    """Add the level, rule and model options, and `runtime_options`, to `command`."""
    return _combine_options(
        click.option(
            "--level",
            type=_build_choice(Level),
            help="Default: standard. safe is almost never wrong; thorough suits essays.",
        ),
        click.option(
            "--select",
            multiple=True,
            callback=_split_commas,
            metavar="RULES",
            help="Only these rules.",
        ),
        click.option(
            "--ignore",
            multiple=True,
            callback=_split_commas,
            metavar="RULES",
            help="Not these rules.",
        ),
        click.option(
            "--model", multiple=True, metavar="DIR", help="A trained model, used for its language."
        ),
        runtime_options,
    )(command)


def linting_options[Command: Callable[..., Any]](command: Command) -> Command:
    """Add the paths and the options of `check` and `fix` to `command`."""
    return _combine_options(
        click.argument("paths", nargs=-1, type=click.Path(allow_dash=True, readable=False)),
        click.option(
            "--syntax", type=_build_choice(Syntax), help="Default: by the file's extension."
        ),
        click.option(
            "--language",
            type=_build_choice(LanguageChoice),
            help="Default: detected for each sentence.",
        ),
        click.option(
            "--message-language",
            type=_build_choice(LanguageChoice),
            help="The language of explanations. Default: that of each sentence.",
        ),
        click.option("--output-format", type=_build_choice(OutputFormat), help="Default: full."),
        click.option(
            "--m2-unit", type=click.Choice(["character", "word"]), help="The tokens of Chinese M2."
        ),
        click.option(
            "--exclude",
            multiple=True,
            callback=_split_commas,
            metavar="PATTERNS",
            help="Skip these paths.",
        ),
        click.option("--changed", is_flag=True, help="Only lines changed since HEAD."),
        click.option("--since", metavar="REF", help="Only lines changed since a git revision."),
        click.option("--baseline", metavar="FILE", help="Skip the findings recorded in FILE."),
        click.option(
            "--stdin-filename",
            metavar="PATH",
            help="The name, syntax and config of standard input.",
        ),
        click.option(
            "--encoding",
            metavar="NAME",
            help="Default: detected for each file.",
        ),
        click.option(
            "--config", type=click.Path(path_type=Path), help="Use this config file for every path."
        ),
        click.option(
            "--verbose",
            is_flag=True,
            help="Log why each candidate was rejected. Implies --no-cache.",
        ),
        model_options,
    )(command)


def recipe_options[Command: Callable[..., Any]](command: Command) -> Command:
    """Add `--config` and `--set`, which select a recipe, to `command`."""
    return _combine_options(
        click.option(
            "--config", type=click.Path(path_type=Path), required=True, help="A TOML recipe."
        ),
        click.option(
            "--set",
            "overrides",
            multiple=True,
            metavar="KEY=VALUE",
            help="Change a key of the recipe.",
        ),
    )(command)


def get_explicit_options(options: dict[str, Any]) -> dict[str, Any]:
    """Return the `options` that the user gave, which are the ones that override the config."""
    return {
        key: value
        for key, value in options.items()
        if value not in (None, ()) and value is not False
    }
