"""Force edits into every word of real Word files, and compare what pandoc reads.

    python benchmarks/word_damage.py FILE.docx...

Rejecting the tracked changes must give the original, and accepting them the untracked result.
"""

import io
import json
import re
import subprocess
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scripted_engine import FORCED_EDITS, force_edits

from gecfix import Checker
from gecfix.errors import GecfixError
from gecfix.project.checking import check_chunks, read_files
from gecfix.project.config import ConfigResolver
from gecfix.project.fixing import fix_chunk

STYLE_TYPES = ("Emph", "Strong", "Underline", "Strikeout", "SmallCaps")


def flatten_tree(node: Any, styles: frozenset[str] = frozenset()) -> Iterator[object]:
    """Yield the values in pandoc's JSON `node`, and each character with its `styles`.

    Pandoc splits emphasis at each revision, so its nesting cannot be compared.
    """
    if isinstance(node, list):
        for child in node:
            yield from flatten_tree(child, styles)
    elif not isinstance(node, dict):
        yield node
    elif node.get("t") == "Str":
        yield from ((character, styles) for character in node["c"])
    elif node.get("t") in STYLE_TYPES:
        yield from flatten_tree(node["c"], styles | {node["t"]})
    else:
        yield from (*flatten_tree(list(node.values()), styles), "end")


def parse_with_pandoc(data: bytes, action: str) -> list[object]:
    """Return the file `data` after `action`, or an empty list if pandoc cannot read it."""
    command = ["pandoc", "--from=docx", "--to=json", f"--track-changes={action}"]
    output = subprocess.run(command, input=data, capture_output=True, check=False).stdout
    return list(flatten_tree(json.loads(output or "[]")))


def read_other_members(data: bytes) -> dict[str, bytes]:
    """Return the members of the archive `data` that cannot hold checked text."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = (n for n in archive.namelist() if not re.match(r"word/(doc|foot|end|head)", n))
        return {name: archive.read(name) for name in names}


def raise_error(error: GecfixError) -> None:
    raise error


def fix_file(path: Path, edit_name: str) -> tuple[int, bytes, bytes]:
    """Return the number of edits of the type `edit_name`, and the tracked and untracked files."""
    with force_edits(*FORCED_EDITS[edit_name]):
        chunks = read_files([path], ConfigResolver({}, None), False, raise_error)
        ((chunk, report),) = check_chunks(Checker(no_cache=True), chunks, raise_error)
    fixes = report.fixes
    return len(fixes), fix_chunk(chunk, fixes), fix_chunk(chunk, fixes, track_changes=False)


def is_damaged(original: bytes, tracked: bytes, untracked: bytes) -> bool:
    return (
        read_other_members(tracked) != read_other_members(original)
        or parse_with_pandoc(tracked, "reject") != parse_with_pandoc(original, "reject")
        or parse_with_pandoc(tracked, "accept") != parse_with_pandoc(untracked, "accept")
    )


def main(paths: list[Path]) -> None:
    counts: Counter[str] = Counter()
    replacement, *other_edits = FORCED_EDITS
    for index, path in enumerate(paths):
        if not parse_with_pandoc(path.read_bytes(), "accept"):
            counts["unreadable by pandoc"] += 1
            continue
        edit_count, has_damage = 0, False
        # Each file gets every word replaced, and one of the other edits.
        for edit_name in (replacement, other_edits[index % len(other_edits)]):
            try:
                count, tracked, untracked = fix_file(path, edit_name)
            except GecfixError as error:
                print(f"refused: {error}")
                counts["refused"] += 1
                break
            edit_count += count
            if count and is_damaged(path.read_bytes(), tracked, untracked):
                print(f"damaged by '{edit_name}': {path}", flush=True)
                has_damage = True
        counts.update(files=1, changed=edit_count > 0, edits=edit_count, damaged=int(has_damage))
    print(", ".join(f"{name}: {count:,}" for name, count in counts.items()))


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
