"""Time gecfix, its baseline and its peers as whole processes.

    python benchmarks/run.py ENGLISH_DOCS ESSAYS.txt CHINESE_DOCS

The directories hold Markdown, and the essays have a paragraph a line. It needs the `train`
extra, and npm for harper.js. Peers are installed under build/.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gecfix.paths import get_cache_directory
from gecfix.pipeline.analysis import DocumentAnalysis
from gecfix.settings import Settings

HERE = Path(__file__).resolve().parent
PEERS = HERE.parent / "build/peers"
PROGRAM = [sys.executable, "-m", "gecfix"]
GECFIX = [*PROGRAM, "check", "--output-format", "concise"]
WORDS = 50_000
BASELINE_SHARE = 25  # the baseline reads one sentence in this many, and its time is scaled up


class Timing(NamedTuple):
    seconds: float
    megabytes: float = 0


def time_command(command: Sequence[object]) -> Timing:
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, ngram_counts = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1, 65):  # the last two mean findings
        sys.exit(f"failed: {command}")
    return Timing(time.perf_counter() - start, ngram_counts.ru_maxrss / 1024)


def time_baseline(language: str, paths: Sequence[Path], directory: Path) -> Timing:
    sentences = [
        model_input.text
        for path in paths
        for model_input in DocumentAnalysis(
            path.read_text(), "markdown" if path.suffix == ".md" else "lines", Settings()
        ).model_inputs
    ]
    sample = sorted(sentences, key=len)
    batches = [sample[start : start + 32] for start in range(0, len(sample), 32)]
    sampled = [
        text
        for batch in batches[BASELINE_SHARE // 2 :: BASELINE_SHARE] or batches
        for text in batch
    ]
    (directory / "sample").write_text("\n".join(sampled))
    command = [sys.executable, str(HERE / "baseline.py"), language, str(directory / "sample")]
    return Timing(
        float(subprocess.check_output(command)) * len("".join(sentences)) / len("".join(sampled))
    )


def copy_documents(source: Path, directory: Path) -> list[Path]:
    directory.mkdir()
    words = 0
    for path in sorted(source.rglob("*.md")):
        if words < WORDS:
            words += len(path.read_text().split())
            shutil.copyfile(path, directory / path.name)
    return sorted(directory.iterdir())


def install_peers() -> None:
    if not (PEERS / "bin/codespell").exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", PEERS, "harper.js@2"], check=True)
        subprocess.run([sys.executable, "-m", "venv", PEERS], check=True)
        subprocess.run([PEERS / "bin/pip", "install", "--quiet", "codespell"], check=True)
    for script in HERE.glob("*.mjs"):
        shutil.copy(script, PEERS)


def use_empty_cache(directory: Path) -> None:
    """The converted models stay, but no sentence or file is known."""
    directory.mkdir()
    (directory / "models").symlink_to(get_cache_directory() / "models")
    os.environ["GECFIX_CACHE_DIR"] = str(directory)


def print_timing(workload: str, timing: Timing, **others: Timing) -> None:
    ratios = "".join(
        f"; {name} {other.seconds:.1f} s ({other.seconds / timing.seconds:.2f}x)"
        for name, other in others.items()
    )
    print(f"{workload}: {timing.seconds:.2f} s, {timing.megabytes:.0f} MB{ratios}", flush=True)


def main(english: Path, essays: Path, chinese: Path, directory: Path) -> None:
    install_peers()
    subprocess.run([*PROGRAM, "models", "install"], check=True)
    use_empty_cache(directory / "cache")
    harper, docs = ["node", PEERS / "harper.mjs"], copy_documents(english, directory / "en")

    first = time_command([*GECFIX, *docs])
    peers = {
        "harper": time_command([*harper, *docs]),
        "codespell": time_command([PEERS / "bin/codespell", *docs]),
    }
    words = sum(len(path.read_text().split()) for path in docs)
    print_timing(
        f"{words:,} words of documentation",
        first,
        baseline=time_baseline("en", docs, directory),
        **peers,
    )
    print_timing("the same, unchanged", time_command([*GECFIX, *docs]), first=first)
    docs[0].write_text(docs[0].read_text() + "\nThis sentence has just been added.\n")
    print_timing("with one new sentence", time_command([*GECFIX, *docs]), first=first)

    for copy in range(1, 10):  # sentences that differ, so that none is remembered
        for path in docs:
            text = re.sub(r"(?<=[a-z]{3})\.(?=\s)", f" {copy}.", path.read_text())
            path.with_stem(f"{copy}-{path.stem}").write_text(text)
    print_timing("ten times as much", time_command([*GECFIX, "--no-cache", directory / "en"]))

    short = directory / "short.md"
    short.write_text("These files is new, and we hope that you like them.\n")
    print_timing(
        "one short file",
        time_command([*GECFIX, "--no-cache", short]),
        harper=time_command([*harper, short]),
    )
    timing = time_command(
        [*GECFIX, "--no-cache", "--level", "thorough", "--syntax", "lines", essays]
    )
    print_timing(
        f"{len(essays.read_text().split()):,} words of essays",
        timing,
        baseline=time_baseline("en", [essays], directory),
    )
    docs = copy_documents(chinese, directory / "zh")
    print_timing(
        "Chinese documentation",
        time_command([*GECFIX, "--no-cache", *docs]),
        baseline=time_baseline("zh", docs, directory),
    )


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]), Path(scratch))
