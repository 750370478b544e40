"""Find the files to check, and their syntax."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from gecfix.errors import GecfixError
from gecfix.markup.readers import CODE_SYNTAX_BY_SUFFIX, detect_syntax
from gecfix.project.config import ConfigResolver
from gecfix.project.git import (
    GitNotFoundError,
    find_repository_root,
    is_repository_root,
    run_git,
    split_names,
)
from gecfix.project.patterns import PathPatterns
from gecfix.settings import Syntax

_NON_PROSE_NAME = re.compile(
    r"(?:un)?licen[cs]e(?:[-_.](?!.*\.(?:md|rst|html?)$).*|-(?:mit|apache|bsd)\..*|\.\w+)"
    r"|(?:copying|(?-i:NOTICE|PATENTS))\.\w+"  # in lower case, these two are ordinary titles
    r"|~\$.*\.do[ct][xm]"  # the owner file of a document that is open in Word
    r"|(?:.*[-_.])?(?:requirements|constraints).*\.txt"
    r"|(?:cmakelists|cmakecache|robots|humans|security|ads|runtime|conanfile|sources|top_level"
    r"|entry_points|vocab|merges|.*wordlist)\.txt",
    re.IGNORECASE,
)
_TOOL_DIRECTORIES = frozenset(
    "node_modules site-packages __pycache__ _build _site venv vendor third_party "
    "requirements".split()
)
_WORD_SUFFIXES = (".docx", ".docm", ".dotx", ".dotm")
_EXPORT_COMMANDS = {
    ".odt": "pandoc FILE.odt -o FILE.md",
    ".doc": "libreoffice --convert-to docx FILE.doc",
    ".pdf": "pdftotext FILE.pdf",
}


def get_syntax(path: Path, configured_syntax: Syntax) -> Syntax:
    """Return `configured_syntax`, or for "auto" the syntax that the suffix of `path` implies."""
    suffix = path.suffix.lower()
    if is_word_name(path):  # an archive has no other syntax
        return "word"
    if suffix in _EXPORT_COMMANDS:
        raise GecfixError(
            f"gecfix reads text; export it first, for example with `{_EXPORT_COMMANDS[suffix]}`"
        )
    if configured_syntax != "auto":
        return configured_syntax
    if not (syntax := detect_syntax(path)):
        raise GecfixError("its suffix implies no syntax; give one, as in --syntax text")
    return syntax


def is_word_name(path: str | Path) -> bool:
    """Return whether `path` has the suffix of a Word document or template."""
    return os.path.splitext(path)[1].lower() in _WORD_SUFFIXES


def is_prose_name(path: Path) -> bool:
    """Return False if `path` is named like a licence, a build file or a data file."""
    return path.suffix.lower() in CODE_SYNTAX_BY_SUFFIX or not _NON_PROSE_NAME.fullmatch(path.name)


def should_skip_named_file(path: Path, configs: ConfigResolver) -> bool:
    """Return whether to skip a file that a user, a hook or an editor named.

    Hooks name every staged file, so a licence is skipped unless its syntax is configured.

    Args:
        path: The named file.
        configs: The source of its exclusions and settings.
    """
    return configs.is_excluded(path) or (
        not is_prose_name(path) and configs.get_settings(path).syntax == "auto"
    )


def collect_files(paths: Sequence[Path], configs: ConfigResolver) -> tuple[list[Path], int]:
    """Expand the command line's paths.

    Args:
        paths: Files and directories. A missing file is kept, so that reading it reports it.
        configs: The source of exclusions.

    Returns:
        The distinct files to check, and the number of named files that were skipped.
    """
    files: dict[str, Path] = {}
    skipped_count = 0
    for path in paths:
        if path.is_dir():
            for file in _find_prose_files(path, configs):
                files.setdefault(os.path.realpath(file), file)
        elif should_skip_named_file(path, configs) and (path.exists() or configs.is_excluded(path)):
            skipped_count += 1
        else:
            files.setdefault(os.path.realpath(path), path)
    return list(files.values()), skipped_count


def _find_prose_files(directory: Path, configs: ConfigResolver) -> Iterator[Path]:
    root = find_repository_root(directory.resolve())
    if root is None:
        yield from _walk_directory(directory, configs, [], enter_repositories=True)
        return
    try:
        yield from _list_repository_files(directory, configs)
    except GitNotFoundError:
        parents = [parent for parent in directory.resolve().parents if parent.is_relative_to(root)]
        ignores = [PathPatterns.from_gitignore(parent) for parent in parents]
        yield from _walk_directory(directory, configs, ignores, enter_repositories=False)


def _list_repository_files(directory: Path, configs: ConfigResolver) -> Iterator[Path]:
    """Yield the prose files under `directory` that git tracks or does not ignore."""

    @cache
    def is_searched(subdirectory: Path) -> bool:
        return subdirectory == directory or (
            is_searched(subdirectory.parent) and _should_enter_directory(subdirectory, configs)
        )

    arguments = "ls-files", "-z", "--cached", "--others", "--exclude-standard"
    names = split_names(run_git(directory, *arguments, log_warnings=True))
    prose_names = (name for name in names if detect_syntax(name) or is_word_name(name))
    # As in `_walk_directory`, a directory's files come before its subdirectories.
    for name in sorted(prose_names, key=lambda name: (name.split("/")[:-1], name)):
        path = directory / name
        if is_searched(path.parent) and path.is_file() and _should_check_file(path, configs):
            yield path


def _walk_directory(
    top: Path, configs: ConfigResolver, top_ignores: list[PathPatterns], enter_repositories: bool
) -> Iterator[Path]:
    """Yield the prose files under `top` without git. `top_ignores` has the nearest list first."""
    pending = [(top, top_ignores)]
    while pending:
        directory, ignores = pending.pop()
        if directory != top and is_repository_root(directory):
            if enter_repositories:
                yield from _find_prose_files(directory, configs)
            continue
        real_directory, subdirectories = directory.resolve(), []
        ignores = [PathPatterns.from_gitignore(real_directory), *ignores]
        try:
            paths = sorted(directory.iterdir())
        except OSError:
            yield directory  # reading it reports the error
            continue
        for path in paths:
            is_directory = path.is_dir()
            matches = (
                patterns.match_path(real_directory / path.name, is_directory)
                for patterns in ignores
            )
            if next((match for match in matches if match is not None), False):
                continue
            if not is_directory:
                if _should_check_file(path, configs):
                    yield path
            elif _should_enter_directory(path, configs):
                subdirectories.append((path, ignores))
        pending += reversed(subdirectories)


def _should_enter_directory(directory: Path, configs: ConfigResolver) -> bool:
    return not (
        (directory.name.startswith(".") and directory.name != ".github")
        or directory.name in _TOOL_DIRECTORIES
        or directory.is_symlink()
        or os.path.exists(directory / "pyvenv.cfg")
        or configs.is_excluded(directory, is_directory=True)
    )


def _should_check_file(path: Path, configs: ConfigResolver) -> bool:
    # Another configured syntax, such as "text", would treat the code as prose.
    if (syntax := CODE_SYNTAX_BY_SUFFIX.get(path.suffix.lower())) and not (
        configs.is_included(path) and configs.get_settings(path).syntax in ("auto", syntax)
    ):
        return False
    return (
        (configs.is_included(path) if is_word_name(path) else detect_syntax(path) is not None)
        and not path.name.startswith(".")
        and is_prose_name(path)
        and not path.is_symlink()
        and not configs.is_excluded(path)
    )
