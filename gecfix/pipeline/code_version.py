"""A version of the installed code and word lists, for cache keys."""

import hashlib
import os
from functools import cache
from pathlib import Path

_SUFFIXES = (".py", ".json", ".gz", ".toml")


@cache
def compute_code_version() -> str:
    """Digest the package's files, because two checkouts can share a version number.

    Contents are hashed instead of timestamps, so that a cache survives a reinstallation in CI.
    """
    digest = hashlib.sha256()
    for directory, subdirectories, names in os.walk(Path(__file__).parents[1]):
        subdirectories[:] = sorted(name for name in subdirectories if name != "__pycache__")
        for name in sorted(name for name in names if name.endswith(_SUFFIXES)):
            digest.update(Path(directory, name).read_bytes())
    return digest.hexdigest()
