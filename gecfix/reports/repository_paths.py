"""File paths for tools that resolve them from the repository root."""

import os
from collections.abc import Sequence
from pathlib import Path

from gecfix.project.git import find_project_root, find_repository_root


def get_repository_path(name: str) -> Path:
    """Return the real path of the file `name` from its repository root, or else `name` itself.

    The repository around the current directory takes precedence over a submodule in it.
    """
    path = Path(name).resolve()
    for root in map(find_repository_root, (Path.cwd(), path.parent)):
        if root and path.is_relative_to(root) and name != "-":
            return path.relative_to(root)
    return Path(name)


def find_patch_root(paths: Sequence[Path]) -> Path:
    """Return the directory in which a patch to `paths` applies without any `..` component.

    That is the current project's root if it contains them all, and otherwise the project root of
    their common ancestor.
    """
    root, directories = find_project_root(Path.cwd()), [path.resolve().parent for path in paths]
    if all(directory.is_relative_to(root) for directory in directories):
        return root
    return find_project_root(Path(os.path.commonpath(directories)))
