"""The options that the command line, the config file and the API share."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

Device = Literal["auto", "cpu", "cuda"]
CodeSyntax = Literal[
    "python",
    "javascript",
    "typescript",
    "rust",
    "go",
    "java",
    "c",
    "cpp",
    "csharp",
    "ruby",
    "shell",
]
Syntax = Literal[
    "auto",
    "text",
    "markdown",
    "rst",
    "latex",
    "html",
    "notebook",
    "asciidoc",
    "typst",
    "commit",
    "word",
    "lines",
    "tokens",
    CodeSyntax,
]
CODE_SYNTAXES = frozenset(get_args(CodeSyntax))
LanguageCode = Literal["en", "zh"]
Level = Literal["safe", "standard", "thorough"]
Dialect = Literal["american", "british"]
LanguageChoice = Literal["auto", LanguageCode]
OutputFormat = Literal["full", "concise", "json", "sarif", "github", "m2", "html"]


class Override(Struct, rename="kebab", frozen=True):
    """Settings for the files that match `paths`. `words` is appended; other keys replace."""

    paths: tuple[str, ...]
    level: Level | None = None
    syntax: Syntax | None = None
    language: LanguageChoice | None = None
    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] | None = None
    encoding: str | None = None
    dialect: Dialect | None = None
    words: tuple[str, ...] = ()


class Settings(Struct, rename="kebab", frozen=True, kw_only=True):
    """One field for each config key. `gecfix.toml.example` documents them."""

    level: Level = "standard"
    syntax: Syntax = "auto"
    language: LanguageChoice = "auto"
    message_language: LanguageChoice = "auto"
    select: tuple[str, ...] = ()  # empty: every rule
    ignore: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    replacements: dict[str, str] = {}
    dialect: Dialect | None = None
    word_files: tuple[str, ...] = ()
    text_macros: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    encoding: str | None = None
    model: tuple[str, ...] = ()
    device: Device = "auto"
    threads: Annotated[int, Meta(ge=0, le=1024)] = 0
    no_cache: bool = False
    output_format: OutputFormat = "full"
    m2_unit: Literal["character", "word"] = "character"
    changed: bool = False
    since: str | None = None
    baseline: str | None = None
    stdin_filename: str | None = None
    overrides: tuple[Override, ...] = ()

    def __post_init__(self) -> None:
        # A blank entry would match at every offset, and suppress unrelated findings.
        force_setattr(self, "words", tuple(filter(None, map(str.strip, self.words))))
        for key, value in self.replacements.items():
            if not all(
                term and term == term.strip() and term.isprintable() for term in (key, value)
            ):
                raise ValueError(
                    f"`replacements` maps {key!r} to {value!r}; both must be non-empty, printable "
                    "and without surrounding spaces"
                )
