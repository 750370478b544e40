"""The standard streams: escaped messages, closed pipes and piped input."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

import click


def format_count(count: int, noun: str) -> str:
    """Return `count` followed by the regular singular or plural of `noun`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def print_message(message: str) -> None:
    """Write `message` to standard error as one line, with control characters escaped."""
    from gecfix.reports.writer import escape_unprintable

    with ignore_broken_pipe(sys.stderr):
        click.echo(escape_unprintable(message), err=True)


def print_error(error: object) -> None:
    """Write `error`, an exception or a message, to standard error."""
    if isinstance(error, OSError) and error.strerror:
        error = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    print_message(f"error: {error}")


def print_internal_error(error: BaseException) -> None:
    """Report the unexpected `error`, with its traceback under `--verbose` or `GECFIX_DEBUG`."""
    import logging
    import traceback

    summary = f"internal error: {type(error).__name__}: {error}"
    if os.environ.get("GECFIX_DEBUG") or logging.getLogger("gecfix").isEnabledFor(logging.DEBUG):
        for line in "".join(traceback.format_exception(error)).splitlines():
            print_message(line)
        print_error(summary)
    else:
        print_error(f"{summary} (set GECFIX_DEBUG=1 for the traceback)")


def discard_output(stream: TextIO) -> None:
    """Redirect `stream` to the null device, so that later writes and the final flush succeed."""
    with suppress(io.UnsupportedOperation), open(os.devnull, "wb") as null_device:
        os.dup2(null_device.fileno(), stream.fileno())


@contextmanager
def ignore_broken_pipe(stream: TextIO) -> Iterator[None]:
    """Flush `stream` after the block. If its reader has exited, discard all further output."""
    try:
        yield
        if stream:  # None if the descriptor was closed at start-up
            stream.flush()
    except BrokenPipeError:
        discard_output(stream)


def has_piped_input(timeout: float) -> bool:
    """Return whether standard input is a pipe or a file that has data.

    Args:
        timeout: Seconds to wait for the first byte of a pipe that is open but empty.
    """
    import select

    if sys.stdin is None or sys.stdin.closed or sys.stdin.isatty():
        return False
    try:
        descriptor = sys.stdin.fileno()
    except io.UnsupportedOperation:  # an in-memory stream
        return bool(sys.stdin.buffer.read(1))
    try:
        is_ready = sys.stdin.seekable() or select.select([descriptor], [], [], timeout)[0]
        return bool(is_ready and os.read(descriptor, 1))
    except OSError:  # not readable, or a pipe on Windows, where `select` takes only sockets
        return False
