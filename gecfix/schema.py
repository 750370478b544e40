"""Validate TOML and JSON data against a typed schema, with errors that name the key."""

import difflib
import json
import stat
from collections.abc import Collection
from pathlib import Path

import msgspec
from msgspec import inspect

from gecfix.errors import GecfixError

MAX_JSON_SIZE = 64 * 2**20  # bytes; a baseline of this size holds about two million findings


def format_unknown_name(kind: str, name: str, known: Collection[str]) -> str:
    """Return an error message for an unknown name, with the closest valid one.

    Args:
        kind: What the name identifies, such as "rule".
        name: The name that the user gave.
        known: The valid names.
    """
    matches = difflib.get_close_matches(name.lower(), known, n=1)
    hint = f"did you mean '{matches[0]}'?" if matches else f"choose from {', '.join(sorted(known))}"
    return f"unknown {kind} '{name}'; {hint}"


def read_versioned[T](path: Path, schema: type[T], version: int) -> T:
    """Read a JSON file that has a `format` number.

    Args:
        path: A regular file of at most `MAX_JSON_SIZE` bytes.
        schema: The type to convert the data to.
        version: The newest format that this release reads.

    Raises:
        GecfixError: The file is unreadable, invalid or of a newer format.
    """
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise GecfixError(f"{path}: not a regular file")
        if status.st_size > MAX_JSON_SIZE:
            raise GecfixError(f"{path}: larger than the limit of {MAX_JSON_SIZE // 2**20} MB")
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise GecfixError(f"{path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise GecfixError(f"{path} is damaged: {error}") from error
    stored_version = data.get("format") if isinstance(data, dict) else None
    if isinstance(stored_version, int) and stored_version > version:
        raise GecfixError(
            f"{path} has format {stored_version}, but this gecfix reads format {version}; "
            "upgrade gecfix"
        )
    return convert(data, schema, f"{path} is damaged")


def convert[T](data: object, schema: type[T], origin: object) -> T:
    """Convert the builtin values in `data` to `schema`. Error messages start with `origin`."""
    try:
        _check_names(data, inspect.type_info(schema))
        return msgspec.convert(data, schema)
    except (msgspec.ValidationError, GecfixError) as error:
        raise GecfixError(f"{origin}: {str(error).replace('`$.', '`')}") from error


def _check_names(data: object, info: inspect.Type, name: str = "value") -> None:
    """Reject unknown keys and literals with a suggestion, which msgspec does not give."""
    if isinstance(info, inspect.StructType) and isinstance(data, dict):
        fields = {field.encode_name: field.type for field in info.fields}
        for key, value in data.items():
            if key not in fields:
                raise GecfixError(format_unknown_name("key", key, fields))
            _check_names(value, fields[key], key)
    elif isinstance(info, inspect.LiteralType) and isinstance(data, str):
        if data not in info.values:
            raise GecfixError(format_unknown_name(name, data, list(map(str, info.values))))
    elif isinstance(info, inspect.UnionType):
        for member in info.types:
            _check_names(data, member, name)
    elif isinstance(info, inspect.CollectionType) and isinstance(data, list):
        for item in data:
            _check_names(item, info.item_type)
    elif isinstance(info, inspect.DictType) and isinstance(data, dict):
        for item in data.values():
            _check_names(item, info.value_type)
