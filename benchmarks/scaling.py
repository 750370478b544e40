"""Time the code around the models at one size and at ten times that, on repetitive input.

    python benchmarks/scaling.py [SYNTAX]...

A ratio near 10 is linear. A scripted engine replaces the models.
"""

import io
import json
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import get_args
from unittest.mock import patch

from scripted_engine import use_scripted_engine

from gecfix.checker import Checker, CheckJob
from gecfix.errors import GecfixError
from gecfix.markup.readers import READERS
from gecfix.pipeline.corrector import Corrector
from gecfix.pipeline.scoring import CandidateScore
from gecfix.reports import make_writer
from gecfix.settings import OutputFormat, Settings, Syntax

SIZE = 10_000  # characters
INPUT_FRAGMENTS = {
    "paragraphs": "We recieve the *new* `files` today.\n\n",
    "one paragraph": "We recieve the new files today. ",
    "wrapped": "We recieve the new\nfiles today and\n",
    "one sentence": "we recieve the new files and ",
    "Chinese": "我们今天收到了新的文件",
    **{
        repr(fragment): fragment
        for fragment in [
            "a",
            " ",
            "\n",
            "a.",
            "a/",
            "`` `",
            "[",
            "{",
            "<a ",
            "> ",
            "- ",
            "\\emph{",
            "$a ",
            '"a ',
            "*a ",
            "a_",
            ":a",
            "|a",
            "{{ a",
            "a\n",
            *(
                "[[a|",
                "<?php '",
                "a: b\n",
                "a,b",
                "\\begin{a}\n",
                "--- ---\n",
                "/* a",
                "#a[",
                "a(",
                "# a b\n",
                "// a b\n",
                "/**a*/",
                "a ",
                "<<a",
            ),
        ]
    },
}


def check_text(syntax: Syntax, output: OutputFormat, text: str) -> None:
    if syntax == "notebook":
        text = json.dumps({"cells": [{"cell_type": "markdown", "source": text.splitlines(True)}]})
    settings = Settings(no_cache=True, output_format=output)
    writer = make_writer(settings, io.StringIO())
    with suppress(GecfixError):  # nested too deeply
        writer.write(Checker(settings).report(CheckJob("text", text, syntax, settings)))
    writer.close()


def print_timing(name: str, run: Callable[[str], None], fragment: str) -> None:
    seconds = []
    for size in (SIZE, 10 * SIZE):
        start = time.process_time()
        run(fragment * (size // len(fragment)))
        seconds.append(time.process_time() - start)
    print(f"{name:32} {seconds[1]:6.2f} s  ratio {seconds[1] / seconds[0]:5.1f}", flush=True)


def main() -> None:
    check_text("text", "full", INPUT_FRAGMENTS["paragraphs"])  # loads the word lists
    for syntax in (name for name in READERS if name in sys.argv[1:] or not sys.argv[1:]):
        for input_name, fragment in INPUT_FRAGMENTS.items():
            print_timing(
                f"{syntax}, {input_name}", partial(check_text, syntax, "concise"), fragment
            )
    for output in () if sys.argv[1:] else get_args(OutputFormat):
        print_timing(
            f"{output} output",
            partial(check_text, "text", output),
            INPUT_FRAGMENTS["one paragraph"],
        )


if __name__ == "__main__":
    with (
        use_scripted_engine("recieve", "receive"),
        patch.object(Corrector, "score_features", return_value=CandidateScore(1, 1)),
    ):
        main()
