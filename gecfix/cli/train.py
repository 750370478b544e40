"""`gecfix train`"""

import signal
import sys
from pathlib import Path

import click

from gecfix.cli.options import recipe_options
from gecfix.errors import GecfixError


@click.command()
@click.argument("kind", type=click.Choice(["tagger", "instructgec", "iln-tagger"]))
@recipe_options
def train(kind: str, config: Path, overrides: tuple[str, ...]) -> None:
    """Train a model from a recipe.

    SIGTERM saves a checkpoint, and the same command then resumes.
    """
    from gecfix.training.recipe import check_recipe, read_recipe

    recipe = read_recipe(config, overrides)
    check_recipe(recipe, kind)
    try:
        from gecfix.training import run, stages
    except ModuleNotFoundError as error:
        raise GecfixError(
            f"training needs {error.name}; install gecfix with its `train` extra"
        ) from error
    try:
        run.train(kind, recipe)
    except stages.TrainingInterrupted:
        click.echo("Stopped at a checkpoint; the same command resumes.", err=True)
        sys.exit(128 + signal.SIGTERM)
