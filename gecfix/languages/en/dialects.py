"""American and British spellings, expanded from `dialects.toml`."""

import tomllib
from functools import cache
from itertools import product
from pathlib import Path

from gecfix.settings import Dialect


@cache
def load_dialect_spellings(dialect: Dialect) -> dict[str, str]:
    """Return the spelling in `dialect` for each lower-case word of the other dialect."""
    data = tomllib.loads(Path(__file__).with_name("dialects.toml").read_text("utf-8"))
    spellings: dict[str, str] = {}
    for group in data["groups"]:
        if group.get("only", dialect) == dialect:
            for parts in product(group["stems"].split(), group.get("endings", "|").split()):
                american, british = ("".join(p.split("|")[i] for p in parts) for i in (0, -1))
                spellings |= {british: american} if dialect == "american" else {american: british}
    return spellings
