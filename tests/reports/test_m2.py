import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("text", "arguments", "expected"),
    [
        (
            "However I dont see the the sea .\nFine .\n",
            ["--syntax", "tokens"],
            [
                "S However I dont see the the sea .",
                "A 1 1|||punctuation|||,",
                "A 2 3|||spelling|||do n't",
                "A 5 6|||repeated-word|||",
                "",
                "S Fine .",
                "A -1 -1|||noop|||-NONE-",
                "",
            ],
        ),
        ("It is teh end.", [], ["S It is teh end .", "A 2 3|||spelling|||the", ""]),
        ("这个问提很难。", [], ["S 这 个 问 提 很 难 。", "A 3 4|||S|||题", ""]),
        ("我们的问提", ["--m2-unit", "word"], ["S 我们 的 问 提", "A 3 4|||S|||题", ""]),
    ],
)
def test_blocks_and_edits(render, text, arguments, expected):
    output = render("m2", text, *arguments)
    assert output.replace("|||REQUIRED|||-NONE-|||0", "").splitlines() == expected


def test_errant_scores_insertion_replacement_and_deletion_as_correct(render):
    text = "However I dont see the the sea ."
    edits = ["1 1|||M:PUNCT|||,", "2 3|||R:ORTH|||do n't", "5 6|||U:DET|||"]
    annotations = "".join(f"A {edit}|||REQUIRED|||-NONE-|||0\n" for edit in edits)
    Path("reference.m2").write_text(f"S {text}\n{annotations}\n")
    Path("hypothesis.m2").write_text(render("m2", text, "--syntax", "tokens"))
    executable = Path(sys.executable).with_name("errant_compare")
    command = [executable, "-hyp", "hypothesis.m2", "-ref", "reference.m2"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "TP\tFP\tFN\tPrec\tRec\tF0.5\n3\t0\t0\t" in output
