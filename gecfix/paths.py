"""The per-user cache and state directories."""

import os
from pathlib import Path

import platformdirs


def get_cache_directory() -> Path:
    """Return the directory of converted models and cached results, which can all be rebuilt."""
    return Path(os.environ.get("GECFIX_CACHE_DIR") or platformdirs.user_cache_dir("gecfix"))


def get_state_directory() -> Path:
    """Return the directory of undo records."""
    return Path(os.environ.get("GECFIX_STATE_DIR") or platformdirs.user_state_dir("gecfix"))


def create_private_directory(directory: Path) -> Path:
    """Create and return `directory` with mode 0700, because it will hold the user's text."""
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    return directory
