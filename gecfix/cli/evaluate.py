"""`gecfix evaluate`"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gecfix.cli.options import get_explicit_options, model_options
from gecfix.errors import GecfixError

if TYPE_CHECKING:
    from gecfix.evaluation.counts import Counts
    from gecfix.evaluation.gold import GoldData

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("gold_file", metavar="GOLD", type=_FILE)
@click.option(
    "--outputs", type=_FILE, help="Score this file (a sentence a line, or M2) instead of a model."
)
@click.option(
    "--metric",
    type=click.Choice(["maxmatch", "errant", "character", "aligned"]),
    help="Default: maxmatch for English M2, character for Chinese M2, aligned for TSV.",
)
@click.option(
    "--mode",
    type=click.Choice(["corpus", "single", "sparse", "quiet"]),
    default="corpus",
    help="Check GOLD as one file (default), as a file a sentence, with each sentence among 39 of "
    "--clean, or as one file of which only the changed share is given.",
)
@click.option("--clean", "clean_file", type=_FILE, help="Correct sentences, for --mode sparse.")
@click.option("--first", type=click.IntRange(1), metavar="N", help="Use N sentences of GOLD.")
@click.option(
    "--cged",
    "cged_input",
    type=_FILE,
    metavar="INPUT",
    help="GOLD is CGED truth for these sentences.",
)
@click.option("--by-type", is_flag=True, help="Add a row for each type of error.")
@model_options
def evaluate(
    gold_file: Path,
    outputs: Path | None,
    metric: str | None,
    mode: str,
    clean_file: Path | None,
    first: int | None,
    cged_input: Path | None,
    by_type: bool,
    **options: Any,
) -> None:
    """Score a model, or a file of outputs, against gold data.

    GOLD is M2, or TSV with a source and its references. The level is thorough unless given.
    """
    from gecfix.evaluation import metrics
    from gecfix.evaluation.gold import read_gold, read_m2_file
    from gecfix.evaluation.scenarios import embed_in_clean_text
    from gecfix.languages import LANGUAGES

    if (mode == "sparse") != bool(clean_file):
        raise click.UsageError("--mode sparse and --clean go together")
    if cged_input:
        return _evaluate_cged(gold_file, cged_input, outputs, options)
    gold = read_gold(gold_file, first)
    if clean_file:
        if gold.m2:
            raise click.UsageError("--mode sparse needs GOLD as TSV")
        gold = embed_in_clean_text(gold, read_gold(clean_file).sources)
    if outputs and ".m2" in outputs.suffixes:
        predicted = [sentence.references[0] for sentence in read_m2_file(outputs)[:first]]
        if len(predicted) != len(gold.m2 or ()):
            raise GecfixError(f"{outputs} needs gold M2 with its {len(predicted)} sentences")
        metric, scorer = "m2", metrics.score_m2(predicted, gold.m2 or [])
    else:
        corrected = _get_outputs(gold, mode, outputs, options)
        if mode == "quiet":
            return _print_share("changed", [a != b for a, b in zip(gold.sources, corrected)])
        if mode == "single":
            _print_share("exact", [text in row for text, row in zip(corrected, gold.references)])
        metric = metric or (LANGUAGES[gold.language].default_m2_metric if gold.m2 else "aligned")
        scorer = metrics.score_outputs(metric, gold, corrected)
    rows = scorer.group_by_type() if by_type else {}
    return _print_table(rows | {f"all ({metric})": scorer.total}, 0.5)


def _evaluate_cged(
    truth_file: Path, input_file: Path, outputs: Path | None, options: dict[str, Any]
) -> None:
    from gecfix.evaluation import cged
    from gecfix.evaluation.gold import GoldData, read_lines

    try:
        sources = dict(line.split("\t", 1) for line in read_lines(input_file))
        truth = cged.read_truth(read_lines(truth_file))
    except ValueError as error:
        raise GecfixError(
            f"{input_file} and {truth_file} are not CGED input and truth: {error}"
        ) from error
    gold = GoldData("zh", "lines", list(sources.values()), [], None)
    corrected = _get_outputs(gold, "corpus", outputs, options)
    levels, false_positive_rate = cged.score_cged(truth, sources, corrected)
    _print_table(levels, 1)
    click.echo(f"false-positive rate {false_positive_rate:.2f}")


def _get_outputs(
    gold: GoldData, mode: str, outputs: Path | None, options: dict[str, Any]
) -> list[str]:
    from gecfix.checker import Checker
    from gecfix.evaluation.gold import read_lines
    from gecfix.evaluation.scenarios import correct_gold
    from gecfix.settings import Settings

    if not outputs:
        checker = Checker(Settings(level="thorough"), **get_explicit_options(options))
        return correct_gold(checker, gold, mode)
    lines = read_lines(outputs)
    if len(lines) != len(gold.sources):
        raise GecfixError(
            f"{outputs} has {len(lines)} lines, but the gold has {len(gold.sources)} sentences"
        )
    return lines


def _print_share(name: str, flags: list[bool]) -> None:
    click.echo(f"{name}: {sum(flags)} of {len(flags)} ({100 * sum(flags) / len(flags):.2f}%)")


def _print_table(rows: Mapping[str, Counts], beta: float) -> None:
    from gecfix.reports.writer import escape_unprintable

    width = max(map(len, rows))
    headings = "TP", "FP", "FN", "P", "R", f"F{beta}"
    click.echo(" " * width + "".join(f"{name:>8}" for name in headings))
    for name, counts in rows.items():
        percentages = counts.precision, counts.recall, counts.compute_f_score(beta)
        click.echo(
            f"{escape_unprintable(name):{width}}"
            + "".join(f"{count:8}" for count in counts)
            + "".join(f"{percentage:8.2f}" for percentage in percentages)
        )
