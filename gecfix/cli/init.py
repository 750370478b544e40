"""`gecfix init`"""

import os
from pathlib import Path

import click

from gecfix.cli.console import format_count, print_error, print_message


@click.command("init")
@click.argument(
    "directory", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
def init(directory: Path | None) -> None:
    """Create a config, a word list of the project's terms, and a pre-commit hook entry.

    DIRECTORY defaults to the root of the git repository, or else the current directory. Existing
    files are never changed.
    """
    from gecfix.project import scaffold
    from gecfix.project.config import CONFIG_NAME, find_config_file
    from gecfix.project.git import find_project_root, is_repository_root
    from gecfix.project.word_lists import WORD_LIST_NAME

    directory = directory or Path(os.path.relpath(find_project_root(Path.cwd())))
    # A new gecfix.toml would hide the [tool.gecfix] table of a pyproject.toml.
    _create_file(find_config_file(directory) or directory / CONFIG_NAME, scaffold.CONFIG_TEXT)
    word_list_path = directory / WORD_LIST_NAME
    terms = [] if os.path.lexists(word_list_path) else _collect_project_terms(directory)
    if _create_file(word_list_path, scaffold.format_word_list(terms)) and terms:
        print_message(f"It lists {format_count(len(terms), 'term')}; delete any that is a typo.")
    hook_path, entry = directory / scaffold.HOOK_CONFIG_NAME, scaffold.format_hook_entry()
    if not is_repository_root(directory.resolve()):
        print_message("Skipped the hook, because this is not the root of a git repository.")
    elif _create_file(hook_path, f"repos:\n{entry}"):
        print_message("Run `pre-commit install` to enable the hook.")
    elif not (hook_path.is_file() and b"gecfix" in hook_path.read_bytes()):
        print_message("Add this entry to its `repos`:")
        click.echo(entry, nl=False)


def _collect_project_terms(directory: Path) -> list[str]:
    from gecfix.project.checking import read_files
    from gecfix.project.config import ConfigResolver
    from gecfix.project.discovery import collect_files
    from gecfix.project.term_collection import collect_terms

    configs = ConfigResolver()
    paths, _ = collect_files([directory], configs)
    return collect_terms(chunk.job for chunk in read_files(paths, configs, True, print_error))


def _create_file(path: Path, text: str) -> bool:
    """Write `text` to `path` unless that exists, even as a broken link. Return whether it did."""
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        print_message(f"Kept {path}, which exists.")
        return False
    print_message(f"Created {path}.")
    return True
