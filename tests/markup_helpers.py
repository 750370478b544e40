"""The markup cases, and a generator of random markup."""

import json
import tomllib
from pathlib import Path

CASES = {
    path.stem: tomllib.loads(path.read_text("utf-8"))
    for path in sorted((Path(__file__).parent / "markup/cases").glob("*.toml"))
}
FRAGMENTS = [
    *["the ", "the the ", "a egg ", "teh ", "However ", "word ", "问提", "é", "🎉"],
    *[
        "\n",
        "\n\n",
        "  ",
        "\r\n",
        "\r",
        "\t",
        "    ",
        "> ",
        "- ",
        ".. note:: ",
        "```\n",
        "](x) ",
        "=== ===\n",
    ],
    *'* ** _ ` `` [ ] ( ) < > </b> <b> &amp; & | # - 1. \\ $ { } % :: .. <!-- --> +--+ == : = "'.split(),
    *'\\emph{ \\item \\begin{a} <![ <p> ![ <?php ?> // /* */ """ #f[ #let |=== ---- @param'.split(),
]


def build_notebook(markdown, ensure_ascii=False):
    """Return the JSON text of a notebook whose only cell holds `markdown`."""
    cell = {"cell_type": "markdown", "metadata": {}, "source": markdown.splitlines(keepends=True)}
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, indent=1, ensure_ascii=ensure_ascii)


def generate_markup(rng, syntax):
    """Return random fragments, or a slice of a case of `syntax` with fragments inserted."""
    if syntax == "notebook" and rng.random() < 0.7:
        return build_notebook(generate_markup(rng, "markdown"), ensure_ascii=rng.random() < 0.5)
    if syntax not in CASES or rng.random() < 0.5:
        return "".join(rng.choices(FRAGMENTS, k=rng.randrange(40)))
    text = rng.choice([text for text in CASES[syntax].values() if "gecfix:" not in text])
    start = rng.choice([0, rng.randrange(len(text))])
    characters = list(text[start : start + 400])
    for fragment in rng.choices(FRAGMENTS, k=rng.randrange(6)):
        characters.insert(rng.randrange(len(characters)), fragment)
    return "".join(characters)
