"""Time the API, the editor, the hook and the data commands, at one size and at ten times that.

    python benchmarks/interfaces.py SENTENCES.txt RECIPE.toml DATA_DIR

The sentences are clean English, one a line; 5,000 are used. The recipe gives the noise.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient
from run import GECFIX, PROGRAM, time_command, use_empty_cache

from gecfix import Checker


async def time_keystroke(text: str) -> float:
    """Seconds from one changed sentence to the new diagnostics."""
    client, published = LanguageClient("benchmark", "1"), asyncio.Queue[object]()
    client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda sent: published.put_nowait(sent))
    await client.start_io(*PROGRAM, "server")
    await client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
    uri = Path("open.md").resolve().as_uri()
    for number in range(3):  # the last is timed, with both models loaded
        start, typed = time.perf_counter(), f"{text}\n\nThese {len(text) + number} files is new."
        item = lsp.TextDocumentItem(uri, "markdown", number, typed)
        client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        await published.get()
    seconds = time.perf_counter() - start
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return seconds


def main(sentences: list[str], recipe: Path, data: Path) -> None:
    checker = Checker(no_cache=True)
    checker.check("This are a warm-up.")
    for size in (500, 5000):
        lines, directory = sentences[:size], Path(f"files-{size}")
        directory.mkdir()
        for number, line in enumerate(lines):
            (directory / f"{number}.md").write_text(line + "\n")
        print(f"{size} small files: {time_command([*GECFIX, directory]).seconds:.2f} s")
        timing = time_command([*GECFIX, *directory.iterdir()])
        print(f"again, as the hook names them: {timing.seconds:.2f} s")
        seconds = asyncio.run(time_keystroke("\n\n".join(lines)))
        print(f"a keystroke in {size} sentences: {seconds:.2f} s")

        start = time.perf_counter()
        for line in lines[-size // 50 :]:
            checker.check(line)
        print(f"{size // 50} API calls of a sentence: {time.perf_counter() - start:.2f} s")

        Path("clean.txt").write_text("\n".join(lines) + "\n")
        corrupt = [*PROGRAM, "corrupt", "clean.txt", f"--config={recipe}", f"--set=data_dir={data}"]
        start = time.perf_counter()
        Path("pairs.tsv").write_bytes(subprocess.check_output(corrupt))
        print(f"corrupt, {size} sentences: {time.perf_counter() - start:.2f} s")
        evaluate = [*PROGRAM, "evaluate", "pairs.tsv", "--outputs", "clean.txt"]
        print(f"evaluate them: {time_command(evaluate).seconds:.2f} s")


if __name__ == "__main__":
    text, recipe_file, data_directory = (Path(name).resolve() for name in sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        use_empty_cache(Path(scratch, "cache"))
        os.chdir(scratch)
        main(text.read_text().splitlines(), recipe_file, data_directory)
