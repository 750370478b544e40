"""Find git repositories, and run git in them."""

import logging
import os
from pathlib import Path

from gecfix.errors import GecfixError, describe_error

logger = logging.getLogger(__name__)

# Git sets these for hooks. They would redirect a command that is meant for another repository.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


class GitNotFoundError(GecfixError):
    """The `git` executable is not installed."""


def is_repository_root(directory: Path) -> bool:
    """Return whether `directory` is the top of a working tree or of a submodule."""
    return os.path.exists(directory / ".git")


def find_repository_root(directory: Path) -> Path | None:
    """Return the nearest repository root at or above the absolute path `directory`."""
    return next(filter(is_repository_root, (directory, *directory.parents)), None)


def find_project_root(directory: Path) -> Path:
    """Return the repository root at or above `directory`, or else `directory` itself."""
    return find_repository_root(directory) or directory


def query_git(directory: Path, *arguments: str, log_warnings: bool = False) -> bytes | None:
    """Run a git command for which exit status 1 means that there is no result.

    Args:
        directory: The working directory.
        arguments: The subcommand and its arguments.
        log_warnings: Whether to log the standard error of a command that succeeds.

    Returns:
        The standard output, or None for exit status 1.

    Raises:
        GecfixError: Git fails in any other way. The message includes git's own.
    """
    import subprocess

    try:
        process = subprocess.run(
            ["git", "-C", directory, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env={key: os.environ[key] for key in os.environ if key not in _REPOSITORY_VARIABLES},
            check=False,
        )
    except FileNotFoundError as error:
        raise GitNotFoundError(f"--changed and --since need git: {describe_error(error)}") from None
    message = " ".join(os.fsdecode(process.stderr).split())
    if process.returncode not in (0, 1):
        raise GecfixError(f"`git {arguments[0]}` failed in {directory}: {message}")
    if message and log_warnings:
        logger.warning("git: %s", message)
    return None if process.returncode else process.stdout


def run_git(directory: Path, *arguments: str, log_warnings: bool = False) -> bytes:
    """Like `query_git` with `directory`, `arguments` and `log_warnings`, but status 1 raises."""
    output = query_git(directory, *arguments, log_warnings=log_warnings)
    if output is None:
        raise GecfixError(f"`git {arguments[0]}` failed in {directory}")
    return output


def split_names(output: bytes) -> list[str]:
    """Split the `output` of a command with `-z` into its fields."""
    return os.fsdecode(output).split("\0")[:-1]
