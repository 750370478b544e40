"""Match paths against patterns in `.gitignore` syntax."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from gecfix.errors import GecfixError


class PathPatterns:
    """A list of patterns, in which the last match decides.

    Args:
        directory: The absolute path that the patterns are relative to.
        patterns: Lines in `.gitignore` syntax. A leading `./` is ignored.

    Raises:
        GecfixError: A pattern is invalid.
    """

    def __init__(self, directory: Path, patterns: Sequence[str]) -> None:
        self._directory = directory
        self._file_spec = self._directory_spec = None
        if patterns:
            from pathspec import GitIgnoreSpec

            for pattern in patterns:
                if not _is_valid_pattern(pattern.removeprefix("./")):
                    raise GecfixError(f"invalid path pattern '{pattern}'")
            lines = [pattern.removeprefix("./") for pattern in patterns]
            self._file_spec = GitIgnoreSpec.from_lines(lines)
            # pathspec ranks `*` above a later `!*/`, unless the directory is matched as a file.
            self._directory_spec = GitIgnoreSpec.from_lines(
                re.sub(r"(?<=[^!/])/ *$", "", line) for line in lines
            )

    @classmethod
    def from_gitignore(cls, directory: Path) -> PathPatterns:
        """Read `.gitignore` in `directory`, if it exists. Invalid lines are skipped, as in git."""
        lines: Iterable[str] = ()
        with suppress(OSError):
            if (path := directory / ".gitignore").is_file():
                lines = path.read_text("utf-8-sig", "replace").splitlines()
        return cls(
            directory,
            [line for line in lines if not line.startswith("./") and _is_valid_pattern(line)],
        )

    def match_path(self, path: Path, is_directory: bool = False) -> bool | None:
        """Return True if `path` matches, False if a negation matches, and otherwise None.

        Args:
            path: An absolute path. One outside the directory is matched from its anchor.
            is_directory: Whether patterns that end in a slash can match `path` itself.
        """
        spec = self._directory_spec if is_directory else self._file_spec
        if spec is None:
            return None
        base = self._directory if path.is_relative_to(self._directory) else path.anchor
        return spec.check_file(path.relative_to(base).as_posix()).include


def _is_valid_pattern(pattern: str) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([pattern])
    except ValueError, re.error:
        return False
    return True
