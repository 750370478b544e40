"""Plot precision against recall for gecfix, with its three levels and its peers marked.

    python benchmarks/precision_recall.py GOLD.tsv PLOT.svg

It needs matplotlib, and npm for harper.js.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from matplotlib import pyplot
from run import PEERS, install_peers

from gecfix import Checker
from gecfix.evaluation.calibration import build_threshold_grid, collect_sample
from gecfix.evaluation.gold import read_gold
from gecfix.evaluation.metrics import score_outputs
from gecfix.pipeline.levels import LEVELS


def run_peers(text: str) -> dict[str, str]:
    install_peers()
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "sources.md")
        path.write_text(text)
        harper = subprocess.check_output(["node", PEERS / "harper-fix.mjs", path], text=True)
        subprocess.run([PEERS / "bin/codespell", "-w", path], capture_output=True, check=False)
        return {"harper.js": harper, "codespell": path.read_text()}


def main(gold_file: Path, plot: Path) -> None:
    gold = read_gold(gold_file)
    text = "\n".join(gold.sources)
    sample = collect_sample(Checker(), gold, "standard")
    curve = [
        counts
        for counts in map(sample.count_edits, build_threshold_grid([sample]))
        if counts.true_positives
    ]
    pyplot.rcParams["svg.fonttype"] = "none"
    figure, axes = pyplot.subplots(figsize=(6, 4))
    axes.plot([c.recall for c in curve], [c.precision for c in curve], label="gecfix")
    outputs = {level: Checker(level=level).fix(text, "lines") for level in LEVELS}
    for name, output in (outputs | run_peers(text)).items():
        counts = score_outputs("aligned", gold, output.splitlines()).total
        print(
            f"{name}: P {counts.precision:.1f}, R {counts.recall:.1f}, "
            f"F0.5 {counts.compute_f_score():.1f}"
        )
        point = counts.recall, counts.precision
        axes.plot(*point, "o", color="C0" if name in LEVELS else "C1")
        axes.annotate(name, point, xytext=(5, 5), textcoords="offset points")
    axes.set(
        xlabel="recall", ylabel="precision", xlim=(0, 80), ylim=(30, 105), title=gold_file.name
    )
    axes.legend()
    figure.savefig(plot, metadata={"Date": None})


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
