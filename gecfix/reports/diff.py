"""Unified diffs for `git apply`, in the file's own encoding."""

import os
import re
from pathlib import Path

from rapidfuzz.distance import Indel, Opcode

CONTEXT_LINE_COUNT = 3  # unchanged lines on each side of a change
_NEEDS_QUOTING = re.compile(rb'[\x00-\x1f"\\\x7f]')


def format_patch(path: Path, before: bytes, after: bytes) -> bytes:
    """Return the patch for one file, which is empty if nothing changes.

    Args:
        path: The file's path from the directory in which the patch applies.
        before: The original bytes.
        after: The fixed bytes.
    """
    if before == after:
        return b""
    source, target = (re.findall(rb"[^\n]*\n|[^\n]+", data) for data in (before, after))
    hunks: list[list[Opcode]] = []
    for change in Indel.opcodes(source, target):
        if change.tag != "equal":
            if not hunks or change.src_start - hunks[-1][-1].src_end > 2 * CONTEXT_LINE_COUNT:
                hunks.append([])
            hunks[-1].append(change)
    source_name, target_name = (_quote_name(prefix + path.as_posix()) for prefix in ("a/", "b/"))
    terminator = b"\t\n" if b" " in source_name else b"\n"
    # With this first line, `git apply` resolves the names from the repository root.
    lines = [
        b"diff --git %s %s\n" % (source_name, target_name),
        b"--- " + source_name + terminator,
        b"+++ " + target_name + terminator,
    ]
    for changes in hunks:
        lines += _format_hunk(changes, source, target)
    return b"".join(lines)


def _format_hunk(changes: list[Opcode], source: list[bytes], target: list[bytes]) -> list[bytes]:
    first, last = changes[0], changes[-1]
    leading_count = min(CONTEXT_LINE_COUNT, first.src_start)
    trailing_count = min(CONTEXT_LINE_COUNT, len(source) - last.src_end)
    start, end = first.src_start - leading_count, last.src_end + trailing_count
    target_start, target_end = first.dest_start - leading_count, last.dest_end + trailing_count
    ranges = start + 1, end - start, target_start + 1, target_end - target_start
    lines = [b"@@ -%d,%d +%d,%d @@\n" % ranges]
    additions: list[bytes] = []  # buffered, so that adjacent changes list their removals first
    for change in changes:
        if start < change.src_start:
            lines += additions + _prefix_lines(b" ", source[start : change.src_start])
            additions = []
        lines += _prefix_lines(b"-", source[change.src_start : change.src_end])
        additions += _prefix_lines(b"+", target[change.dest_start : change.dest_end])
        start = change.src_end
    return lines + additions + _prefix_lines(b" ", source[start:end])


def _prefix_lines(prefix: bytes, lines: list[bytes]) -> list[bytes]:
    return [
        prefix + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")
        for line in lines
    ]


def _quote_name(name: str) -> bytes:
    data = os.fsencode(name)
    if not _NEEDS_QUOTING.search(data):
        return data
    return b'"' + _NEEDS_QUOTING.sub(lambda match: b"\\%03o" % match[0][0], data) + b'"'
