"""Read a TOML file in any supported encoding."""

import re
import tomllib
from pathlib import Path
from typing import Any

from gecfix.errors import GecfixError, describe_error
from gecfix.files.decoding import read_whole


def read_toml(path: Path) -> dict[str, Any]:
    """Parse the TOML file at `path`. Raise `GecfixError` if it is unreadable or invalid."""
    try:
        with path.open("rb") as file:
            text = read_whole(file).text
        # Text pasted from a web page can have no-break spaces, which TOML rejects.
        return tomllib.loads(re.sub(r"\r\n?", "\n", text).replace("\xa0", " "))
    except tomllib.TOMLDecodeError as error:
        hint = "; TOML needs straight quotes" if re.search(r"[=\[,]\s*[“‘]", text) else ""
        raise GecfixError(f"{path}: {error}{hint}") from error
    except RecursionError as error:
        raise GecfixError(f"{path}: arrays or tables are nested too deeply") from error
    except (OSError, GecfixError) as error:
        raise GecfixError(f"{path}: {describe_error(error)}") from error
