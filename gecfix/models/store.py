"""Converted models in the user's cache. Each is built under a lock and published by a rename."""

import hashlib
import logging
import os
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

from gecfix.errors import GecfixError, describe_error
from gecfix.files.writing import compute_file_digest
from gecfix.models.download import is_downloaded
from gecfix.models.manifest import SHIPPED, Component, Model
from gecfix.paths import get_cache_directory
from gecfix.schema import read_versioned

logger = logging.getLogger(__name__)

EXPORT_VERSION = 2  # increment when the same component would be exported differently
_INVENTORY_NAME = "inventory.json"
_BACKBONE_FILES = ("config.json", "model.safetensors", "tokenizer.json")
# Manifest keys that the exporter never reads. Every other key is part of the store key.
_INFERENCE_ONLY_KEYS = frozenset(
    "flag_threshold sentence_threshold iln_threshold rounds layout markers lead".split()
)


class _FileEntry(msgspec.Struct):
    size: int
    mtime_ns: int
    sha256: str


class _Inventory(msgspec.Struct):
    """The files of a converted model, for detecting damage."""

    format: int
    files: dict[str, _FileEntry]
    backbone_signature: str  # of a backbone directory; empty for a Hub repository


def get_store_directory() -> Path:
    """Return the directory that holds all converted models."""
    return get_cache_directory() / "models"


def list_shipped_languages() -> list[str]:
    """Return the language codes that have a shipped model."""
    return sorted(directory.name for directory in SHIPPED.iterdir())


@cache
def is_shipped_backbone(name: str, revision: str | None) -> bool:
    """Return whether a shipped model uses the repository `name` at `revision`."""
    return any(
        (component.config.backbone, component.config.revision) == (name, revision)
        for language in list_shipped_languages()
        for component in Model.open(f"shipped:{language}").components
    )


def is_local_backbone(name: str, revision: str | None) -> bool:
    """Return whether `name` is a directory. None can shadow a shipped `name` and `revision`."""
    return os.path.isdir(name) and not is_shipped_backbone(name, revision)


def get_install_path(component: Component) -> Path:
    """Return the directory for `component`, named by a hash of all inputs to its export."""
    config = msgspec.to_builtins(component.config)
    key = [
        EXPORT_VERSION,
        {name: value for name, value in config.items() if name not in _INFERENCE_ONLY_KEYS},
        component.tokenizer.is_file() and compute_file_digest(component.tokenizer),
    ]
    digest = hashlib.sha256(msgspec.json.encode(key, order="sorted")).hexdigest()
    return get_store_directory() / f"{component.role}-{digest[:32]}"


def is_installed(component: Component) -> bool:
    """Return whether `component` is converted, intact and current.

    A file is hashed only if its modification time differs from the recorded one.
    """
    directory = get_install_path(component)
    try:
        inventory = read_versioned(directory / _INVENTORY_NAME, _Inventory, 1)
        if _compute_backbone_signature(component) not in ("", inventory.backbone_signature):
            return False
        has_new_times = False
        for name, entry in inventory.files.items():
            status = (directory / name).stat()
            if status.st_size != entry.size:
                return False
            if status.st_mtime_ns != entry.mtime_ns:
                if compute_file_digest(directory / name) != entry.sha256:
                    return False
                entry.mtime_ns, has_new_times = status.st_mtime_ns, True
    except OSError, GecfixError:
        return False
    if has_new_times:
        with suppress(OSError):  # the store may be read-only
            _write_inventory(directory, inventory)
    return True


def ensure_installed(component: Component) -> Path:
    """Return the directory of the converted `component`. Build it if it is absent or damaged."""
    directory = get_install_path(component)
    if not is_installed(component):
        try:
            _install_component(component, directory)
        except OSError as error:
            raise GecfixError(
                f"cannot write to {get_store_directory()}: {describe_error(error)}; "
                "free some space, or set GECFIX_CACHE_DIR to another directory"
            ) from error
    return directory


def reject_unrequested_downloads(model_name: str) -> None:
    """Raise `GecfixError` if using a model would download a backbone that is not shipped.

    Args:
        model_name: A model directory that a config file names, and the user has not.
    """
    for component in Model.open(model_name).components:
        backbone, revision = component.config.backbone, component.config.revision
        if not (
            is_shipped_backbone(backbone, revision)
            or is_local_backbone(backbone, revision)
            or is_installed(component)
            or is_downloaded(backbone, "model.safetensors", revision)
        ):
            raise GecfixError(
                f"the config's model needs a download of {backbone}, which no shipped model uses; "
                f"to allow it, run `gecfix models install {model_name}`"
            )


def remove_model(model: Model) -> None:
    """Delete the converted components of `model`, except those borrowed from a shipped model."""
    for component in model.components:
        if component.directory == model.directory:
            shutil.rmtree(get_install_path(component), ignore_errors=True)


def _install_component(component: Component, directory: Path) -> None:
    from filelock import FileLock, Timeout

    directory.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(directory.with_suffix(".lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        logger.warning("Waiting for another gecfix process that is converting the same model.")
        lock.acquire()
    staging_directory = directory.with_suffix(".partial")
    try:
        if is_installed(component):
            return
        state = "Damaged or outdated copy" if directory.exists() else "First use"
        logger.warning(
            "%s of this %s: fetching and converting %s.",
            *(state, component.role, component.config.backbone),
        )
        shutil.rmtree(staging_directory, ignore_errors=True)  # left by a killed process
        staging_directory.mkdir()
        _convert_component(component, staging_directory)
        _write_inventory(staging_directory, _build_inventory(component, staging_directory))
        shutil.rmtree(directory, ignore_errors=True)
        staging_directory.rename(directory)
    finally:
        shutil.rmtree(staging_directory, ignore_errors=True)
        lock.release()


def _convert_component(component: Component, output_directory: Path) -> None:
    from rich.console import Console

    from gecfix.models.backbone import Backbone
    from gecfix.models.export import export

    # The download has its own progress bar, so it precedes the spinner.
    Backbone(component.config.backbone, component.config.revision).file("model.safetensors")
    with Console(stderr=True).status("Converting"):
        export(component, output_directory)


def _compute_backbone_signature(component: Component) -> str:
    """Return the sizes and times of a local backbone's files, or "" for a Hub repository."""
    if not is_local_backbone(component.config.backbone, component.config.revision):
        return ""
    paths = [Path(component.config.backbone, name) for name in _BACKBONE_FILES]
    statuses = [path.stat() for path in paths if path.exists()]
    return " ".join(f"{status.st_size}:{status.st_mtime_ns}" for status in statuses)


def _build_inventory(component: Component, directory: Path) -> _Inventory:
    files = {
        path.relative_to(directory).as_posix(): _FileEntry(
            path.stat().st_size, path.stat().st_mtime_ns, compute_file_digest(path)
        )
        for path in directory.rglob("*")
        if path.is_file()
    }
    return _Inventory(1, files, _compute_backbone_signature(component))


def _write_inventory(directory: Path, inventory: _Inventory) -> None:
    # Not `write_atomically`, whose mode 0600 would hide a shared store from other users.
    temporary_path = directory / f".{_INVENTORY_NAME}.{os.getpid()}"
    temporary_path.write_bytes(msgspec.json.encode(inventory))
    temporary_path.replace(directory / _INVENTORY_NAME)
