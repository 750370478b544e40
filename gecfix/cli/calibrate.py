"""`gecfix calibrate`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from gecfix.cli.options import get_explicit_options, runtime_options
from gecfix.errors import GecfixError
from gecfix.settings import Level

if TYPE_CHECKING:
    from gecfix.checker import Checker
    from gecfix.models.manifest import Model

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_PERCENT = click.FloatRange(0, 100)
# The default --precision and --changed. Gold data omits many correct edits.
_TARGETS: dict[Level, tuple[float | None, float]] = {
    "safe": (90.0, 0.4),
    "standard": (68.0, 1.5),
    "thorough": (None, 100.0),
}


@click.command()
@click.argument("gold_files", metavar="[GOLD]...", nargs=-1, type=_FILE)
@click.option("--model", "directory", required=True, metavar="DIR", help="The model to update.")
@click.option("--config", type=_FILE, help="First fit the scorer on this recipe's `scorer_data`.")
@click.option(
    "--set", "overrides", multiple=True, metavar="KEY=VALUE", help="Change a key of the recipe."
)
@click.option("--level", type=click.Choice(get_args(Level)), help="Default: all three.")
@click.option(
    "--precision", type=_PERCENT, help="Reach this on each GOLD. Default: 90, 68, or the best F0.5."
)
@click.option(
    "--clean", "clean_files", multiple=True, type=_FILE, help="Correct sentences, one a line."
)
@click.option(
    "--changed",
    type=_PERCENT,
    help="Change at most this percentage of them. Default: 0.4, 1.5, any.",
)
@runtime_options
def calibrate(
    gold_files: tuple[Path, ...],
    directory: str,
    config: Path | None,
    overrides: tuple[str, ...],
    level: Level | None,
    precision: float | None,
    clean_files: tuple[Path, ...],
    changed: float | None,
    **options: Any,
) -> None:
    """Fit a model's scorer, and set its thresholds from gold data.

    Thresholds are chosen on every second sentence, and the figures are given for both halves.
    """
    from gecfix.checker import Checker
    from gecfix.models.manifest import FORMAT, Model

    if not (gold_files or config):
        raise click.UsageError("give GOLD files, --config, or both")
    language = Model.open(directory).manifest.language
    checker = Checker(model=[directory], **get_explicit_options(options))
    model = checker.get_corrector(language).model
    if config:
        _fit_scorer(checker, model, config, overrides)
    else:  # thresholds are valid for one scorer only, so a borrowed one is stored with them
        model.manifest.scorer, model.manifest.thresholds = model.calibration
    for name in ([level] if level else _TARGETS) if gold_files else ():
        min_precision = _TARGETS[name][0] if precision is None else precision
        max_changed = _TARGETS[name][1] if changed is None else changed
        _set_thresholds(checker, model, name, gold_files, clean_files, min_precision, max_changed)
    model.manifest.format = FORMAT
    model.manifest.write(model.directory)


def _fit_scorer(checker: Checker, model: Model, config: Path, overrides: Sequence[str]) -> None:
    from gecfix.training.recipe import read_recipe
    from gecfix.training.scorer_fitting import collect_examples, fit_scorer

    recipe = read_recipe(config, overrides)
    if recipe.language != model.manifest.language:
        raise GecfixError(f"{config} is not in the model's language")
    examples = list(collect_examples(checker, recipe))
    model.manifest.scorer, model.manifest.thresholds = fit_scorer(examples), {}
    acceptable_count = sum(example.is_acceptable for example in examples)
    click.echo(f"scorer: fitted on {len(examples):,} candidates, {acceptable_count:,} acceptable")


def _set_thresholds(
    checker: Checker,
    model: Model,
    level: Level,
    gold_files: Sequence[Path],
    clean_files: Sequence[Path],
    min_precision: float | None,
    max_changed: float,
) -> None:
    from gecfix.evaluation.calibration import choose_thresholds, collect_sample
    from gecfix.evaluation.gold import read_gold

    samples = {}
    for path in (*gold_files, *clean_files):
        gold = read_gold(path)
        if gold.language != model.manifest.language:
            raise GecfixError(f"{path} is not in the model's language")
        samples[path] = collect_sample(checker, gold, level)
    thresholds = model.manifest.thresholds[level] = choose_thresholds(
        [samples[path].select_half(0) for path in gold_files],
        [samples[path].select_half(0) for path in clean_files],
        min_precision,
        max_changed,
    )
    for path, sample in samples.items():
        for parity, name in enumerate(("tuning", "held-out")):
            half = sample.select_half(parity)
            counts = half.count_edits(thresholds)
            summary = (
                f"{half.measure_changed(thresholds):.2f}% changed"
                if path in clean_files
                else f"P {counts.precision:.1f}, R {counts.recall:.1f}, "
                f"F0.5 {counts.compute_f_score():.1f}"
            )
            click.echo(f"{level}, {path.name}, {name} half: {summary}")
