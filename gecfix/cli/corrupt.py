"""`gecfix corrupt`"""

import sys
from pathlib import Path

import click

from gecfix.cli.options import recipe_options


@click.command()
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path), default="-")
@recipe_options
@click.option(
    "--noise", "name", metavar="NAME", help="Which [noise.NAME] table to use. Default: the first."
)
@click.option("--seed", type=int, help="Default: the recipe's.")
def corrupt(
    file: Path, config: Path, overrides: tuple[str, ...], name: str | None, seed: int | None
) -> None:
    """Turn clean text into synthetic pairs.

    FILE has a sentence a line. Each comes out as: with errors, a tab, as it was.
    """
    from gecfix.training.corrupt import corrupt_file
    from gecfix.training.recipe import read_recipe

    for source, target in corrupt_file(file, read_recipe(config, overrides), name, seed):
        sys.stdout.write(f"{source}\t{target}\n")
