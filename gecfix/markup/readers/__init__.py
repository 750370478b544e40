"""The registry of readers. A reader reports which spans of one syntax are prose."""

import os
from collections.abc import Iterable
from pkgutil import resolve_name

from gecfix.markup.prose import Prose
from gecfix.settings import Syntax

# Each value names a function in this package that takes a `Prose`. It is imported on first use.
READERS: dict[Syntax, str] = {
    "text": "text:read_text",
    "markdown": "markdown:read_markdown",
    "rst": "rst:read_rst",
    "latex": "latex:read_latex",
    "html": "html:read_html",
    "notebook": "notebook:read_notebook",
    "asciidoc": "asciidoc:read_asciidoc",
    "typst": "typst:read_typst",
    "commit": "commit:read_commit",
    "word": "word:read_word",
    "lines": "lines:read_lines",
    "tokens": "tokens:read_tokens",
    "python": "code:read_python",
    "javascript": "code:read_javascript",
    "typescript": "code:read_typescript",
    "rust": "code:read_rust",
    "go": "code:read_go",
    "java": "code:read_java",
    "c": "code:read_c",
    "cpp": "code:read_c",
    "csharp": "code:read_csharp",
    "ruby": "code:read_ruby",
    "shell": "code:read_shell",
}
# A directory search finds these files only if the `include` setting matches them.
CODE_SYNTAX_BY_SUFFIX: dict[str, Syntax] = {
    **dict.fromkeys((".py", ".pyi"), "python"),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), "javascript"),
    **dict.fromkeys((".ts", ".tsx", ".mts", ".cts"), "typescript"),
    ".rs": "rust",
    ".go": "go",
    ".java": "java",
    **dict.fromkeys((".c", ".h"), "c"),
    **dict.fromkeys((".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"), "cpp"),
    ".cs": "csharp",
    ".rb": "ruby",
    **dict.fromkeys((".sh", ".bash"), "shell"),
}
SYNTAX_BY_SUFFIX: dict[str, Syntax] = {
    ".txt": "text",
    ".md": "markdown",
    ".mdx": "markdown",
    ".markdown": "markdown",
    ".qmd": "markdown",
    ".rmd": "markdown",
    ".rst": "rst",
    ".tex": "latex",
    ".html": "html",
    ".htm": "html",
    ".ipynb": "notebook",
    ".adoc": "asciidoc",
    ".asciidoc": "asciidoc",
    ".typ": "typst",
    **CODE_SYNTAX_BY_SUFFIX,
}
# Case matters here: a file named "news" or "changes" is often a program.
SYNTAX_BY_FILENAME: dict[str, Syntax] = {
    **dict.fromkeys(("README", "CHANGES", "CHANGELOG", "NEWS", "HISTORY", "CONTRIBUTING"), "text"),
    "COMMIT_EDITMSG": "commit",
}


def detect_syntax(path: str | os.PathLike[str]) -> Syntax | None:
    """Return the syntax that the name of `path` implies, or None."""
    name = os.path.basename(path)
    return SYNTAX_BY_FILENAME.get(name) or SYNTAX_BY_SUFFIX.get(os.path.splitext(name)[1].lower())


def read_prose(source: str, syntax: Syntax, text_macros: Iterable[str] = ()) -> Prose:
    """Parse a document.

    Args:
        source: The document's text.
        syntax: A key of `READERS`.
        text_macros: The names of the user's LaTeX macros whose argument is prose.

    Raises:
        GecfixError: The document is malformed, or nested too deeply.
    """
    prose = Prose(source, text_macros)
    resolve_name(f"{__name__}.{READERS[syntax]}")(prose)
    return prose.finish()
