"""Find the files and lines that differ from a git revision."""

import os
import re
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from rapidfuzz.distance import Indel

from gecfix.errors import GecfixError
from gecfix.files.decoding import decode
from gecfix.project.git import find_repository_root, query_git, run_git, split_names
from gecfix.settings import Settings

_FETCH_HINT = (
    "this is a shallow clone, so fetch more history with `git fetch --unshallow`, "
    "or `fetch-depth: 0` in actions/checkout"
)


class ChangeDetector:
    """Compares working trees with the merge base of two revisions.

    Args:
        base_revision: The revision that the work started from.
        head_revision: The revision that has the work.
    """

    def __init__(self, base_revision: str = "HEAD", head_revision: str = "HEAD") -> None:
        self.base_revision, self.head_revision = base_revision, head_revision
        self._diffs: dict[Path, _RepositoryDiff] = {}

    @classmethod
    def from_settings(cls, settings: Settings) -> ChangeDetector | None:
        """Return the detector for `settings.since` or `settings.changed`, or None for neither.

        `changed` uses the range of `pre-commit run --from-ref` or of a pre-push hook, if any.
        """
        if settings.since:
            return cls(settings.since)
        if not settings.changed:
            return None
        return cls(
            os.environ.get("PRE_COMMIT_FROM_REF") or "HEAD",
            os.environ.get("PRE_COMMIT_TO_REF") or "HEAD",
        )

    def is_unchanged(self, path: Path) -> bool:
        """Return whether the file at `path` is identical in the base commit."""
        diff, name = self._locate_file(path)
        return name in diff.base_names and name not in diff.base_name_by_changed_name

    def find_changed_lines(
        self, path: Path, text: str, encoding: str, is_word: bool = False
    ) -> Container[int]:
        """Return the numbers, from 1, of the added or modified lines.

        Decoded lines are compared, so a new encoding or line terminator is not a change.

        Args:
            path: The file's path.
            text: The file's current text.
            encoding: The file's current encoding, which is tried first for the base version.
            is_word: Whether it is a Word file, whose lines are its paragraphs.
        """
        diff, name = self._locate_file(path)
        data = diff.read_base_version(name)
        base_text = _extract_word_text(data) if is_word else _decode_base_version(data, encoding)
        base_lines, lines = (re.split(r"\r\n?|\n", version) for version in (base_text, text))
        return {op.dest_pos + 1 for op in Indel.editops(base_lines, lines) if op.tag == "insert"}

    def _locate_file(self, path: Path) -> tuple[_RepositoryDiff, str]:
        path = path.resolve()
        root = find_repository_root(path.parent)
        if root is None:
            raise GecfixError("--changed and --since work only inside a git repository")
        if root not in self._diffs:
            self._diffs[root] = _RepositoryDiff(root, self._find_base_commit(root))
        return self._diffs[root], path.relative_to(root).as_posix()

    def _find_base_commit(self, root: Path) -> str | None:
        """Return the commit to compare with, or None if every file is new."""
        base = _resolve_revision(root, f"{self.base_revision}^{{commit}}")
        if self.base_revision == "HEAD":
            if base is None:  # only an unborn branch may lack a commit
                run_git(root, "symbolic-ref", "HEAD")
                if _resolve_revision(root, "HEAD"):
                    raise GecfixError(f"git cannot read the commit HEAD in {root}")
            return base
        if base is None:
            if superproject := _read_line(root, "rev-parse", "--show-superproject-working-tree"):
                return self._find_submodule_commit(root, Path(superproject))
            problem = f"git does not know the revision '{self.base_revision}' in {root}"
        elif merge_base := _read_line(
            root, "merge-base", "--end-of-options", base, self.head_revision
        ):
            return merge_base
        else:
            problem = f"'{self.base_revision}' and '{self.head_revision}' have no common ancestor"
        is_shallow = _read_line(root, "rev-parse", "--is-shallow-repository") == "true"
        raise GecfixError(f"{problem}; {_FETCH_HINT}" if is_shallow else problem)

    def _find_submodule_commit(self, root: Path, superproject: Path) -> str | None:
        """Return the commit that the base of `superproject` records for the submodule `root`."""
        base = self._find_base_commit(superproject)
        name = root.relative_to(superproject).as_posix()
        return base and _resolve_revision(superproject, f"{base}:{name}")


class _RepositoryDiff:
    """The file names in `base_commit`, and those that differ in the working tree at `root`."""

    def __init__(self, root: Path, base_commit: str | None) -> None:
        self._root, self._base_commit = root, base_commit
        self.base_names: set[str] = set()
        self.base_name_by_changed_name: dict[str, str] = {}
        if not base_commit:
            return
        self.base_names.update(
            split_names(run_git(root, "ls-tree", "-r", "-z", "--name-only", base_commit))
        )
        options = "--name-status", "-z", "-M", "--no-relative", "--ignore-submodules"
        fields = iter(split_names(run_git(root, "diff", *options, base_commit, "--")))
        for status in fields:
            base_name = next(fields)
            name = next(fields) if status[0] in "RC" else base_name
            self.base_name_by_changed_name[name] = base_name

    def read_base_version(self, name: str) -> bytes:
        """Return the file `name` as a checkout would write it, in its `working-tree-encoding`."""
        base_name = self.base_name_by_changed_name.get(name, name)
        if base_name not in self.base_names:
            return b""
        blob = f"{self._base_commit}:{base_name}"
        return run_git(self._root, "cat-file", "--filters", f"--path={name}", blob)


def _read_line(root: Path, *arguments: str) -> str | None:
    return os.fsdecode(query_git(root, *arguments) or b"").rstrip("\r\n") or None


def _resolve_revision(root: Path, revision: str) -> str | None:
    return _read_line(root, "rev-parse", "--quiet", "--verify", "--end-of-options", revision)


def _extract_word_text(data: bytes) -> str:
    from gecfix.word.document import WordDocument

    with suppress(GecfixError):
        return WordDocument(data).text
    return ""  # it was missing or unreadable, so every paragraph is new


def _decode_base_version(data: bytes, encoding: str) -> str:
    for candidate in (encoding, None):
        with suppress(GecfixError):
            return decode(data, candidate).text
    return ""  # it was a binary file, so every line is new
