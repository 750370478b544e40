"""`gecfix undo`"""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gecfix.cli import EXIT_ERROR
from gecfix.cli.console import format_count, print_error, print_message

if TYPE_CHECKING:
    from gecfix.files.undo import UndoHistory

MAX_LISTED_PATHS = 3  # for each fix in `undo --list`


def open_project_history() -> UndoHistory:
    """Return the history of the repository around the current directory, or of that directory."""
    from gecfix.files.undo import UndoHistory
    from gecfix.project.git import find_project_root

    return UndoHistory(find_project_root(Path.cwd()))


@click.command("undo")
@click.option("--list", "list_only", is_flag=True, help="Show the recorded fixes, newest first.")
def undo(list_only: bool) -> None:
    """Revert this project's last fix. Run it again to revert the one before.

    A file that was edited since is left alone, and the exit code is then 2.
    """
    if list_only:
        _list_fixes(open_project_history())
    else:
        _revert_fix(open_project_history())


def _list_fixes(history: UndoHistory) -> None:
    from gecfix.reports.writer import escape_unprintable

    fixes = history.list_fixes()
    for number, fix in enumerate(fixes, 1):
        paths = [os.path.relpath(os.fsdecode(record.path)) for record in fix.read_records()]
        names = ", ".join(paths[:MAX_LISTED_PATHS] + ["…"] * (len(paths) > MAX_LISTED_PATHS))
        files = format_count(len(fix.record_paths), "file")
        note = " (cannot be restored now)" if fix.is_blocked() else ""
        line = f"{number}  {fix.time:%Y-%m-%d %H:%M:%S}  {files}: {names}{note}"
        click.echo(escape_unprintable(line))
    if not fixes:
        print_message("There is no fix to undo in this project.")


def _revert_fix(history: UndoHistory) -> None:
    from gecfix.reports.writer import escape_unprintable

    results = history.undo_fix()
    refused_count = 0
    for result in results:
        if isinstance(result, Path):
            click.echo(escape_unprintable(os.path.relpath(result)))
        else:
            print_error(result)
            refused_count += 1
    summary = f"Restored {format_count(len(results) - refused_count, 'file')}"
    summary += f"; left {refused_count} alone." if refused_count else "."
    if any(not fix.is_blocked() for fix in history.list_fixes()):
        summary += " Another `gecfix undo` reverts an earlier fix."
    print_message(summary)
    sys.exit(EXIT_ERROR if refused_count else 0)
