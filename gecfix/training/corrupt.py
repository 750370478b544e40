"""Write a recipe's noise out as pairs, with code and URLs put back as they were."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from random import Random

from gecfix.edits.words import PLACEHOLDER
from gecfix.errors import GecfixError
from gecfix.languages import LANGUAGES
from gecfix.languages.noise.ngram_counts import NgramCounts
from gecfix.markup.non_prose import NON_PROSE
from gecfix.schema import format_unknown_name
from gecfix.training.corpus import Pair, read_pairs
from gecfix.training.recipe import Recipe, check_noise_files
from gecfix.training.stream import MAX_BIGRAM_LINES, create_corrupter


def corrupt_file(path: Path, recipe: Recipe, name: str | None, seed: int | None) -> Iterator[Pair]:
    """Yield a pair for each line of `path`, using the noise table `name` of `recipe`."""
    if not recipe.noise:
        raise GecfixError("the recipe has no [noise.NAME] table")
    name = name or next(iter(recipe.noise))
    if name not in recipe.noise:
        raise GecfixError(format_unknown_name("noise", name, recipe.noise))
    check_noise_files(recipe)
    lines = (" ".join(line.split()) for line, _ in read_pairs(path, recipe.language, clean=True))
    first_lines = list(islice(lines, MAX_BIGRAM_LINES))
    corrupter = create_corrupter(recipe, NgramCounts(first_lines), first_lines)
    rng = Random(recipe.seed if seed is None else seed)
    for line in chain(first_lines, lines):
        target = LANGUAGES[recipe.language].normalize_quotes(line)
        non_prose_spans = [
            match[0] for match in re.finditer(f"{NON_PROSE.pattern}|{PLACEHOLDER}", target)
        ]
        pieces = corrupter(NON_PROSE.sub(PLACEHOLDER, target), recipe.noise[name], rng).split(
            PLACEHOLDER
        )
        has_all_placeholders = len(pieces) == len(non_prose_spans) + 1
        yield (
            "".join(chain(*zip(pieces, [*non_prose_spans, ""], strict=True)))
            if has_all_placeholders
            else target,
            target,
        )
