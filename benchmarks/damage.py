"""Force edits into every word of real files, and compare what other parsers find.

    python benchmarks/damage.py FILE...

AsciiDoc needs the `asciidoctor` program, Quarto and R Markdown need `pandoc`, and source code other
than Python needs the `tree-sitter` package and each language's grammar, such as `tree-sitter-go`.
"""

import ast
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from itertools import chain
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from commonmark import describe_structure as parse_markdown
from scripted_engine import FORCED_EDITS, force_edits

from gecfix import Checker
from gecfix.markup.readers import detect_syntax


def run_program(command: str, text: str) -> str:
    return subprocess.run(
        command.split(), input=text, capture_output=True, text=True, check=True
    ).stdout


def parse_with_pandoc(text: str, path: Path) -> object:
    def remove_prose(node: dict[str, Any]) -> object:
        return "" if node.get("t") in ("Str", "Space", "SoftBreak") else node

    text = re.sub(r"(?m)^( *```+) *\{(\w+).*\}", r"\1\2", text)  # knitr consumes these options
    tree = json.loads(
        run_program("pandoc -f markdown-smart -t json", text), object_hook=remove_prose
    )
    return re.sub(r'"",? ?|, (?=\])', "", re.sub(r'(?:, "")+', "", json.dumps(tree["blocks"])))


def parse_notebook(text: str, path: Path) -> object:
    notebook = import_module("nbformat").reader.reads(text)
    for cell in notebook.get("cells", ()):
        if cell.cell_type == "markdown":
            cell.source = parse_markdown(cell.source)
    return notebook


def parse_asciidoc(text: str, path: Path) -> object:
    html = run_program("asciidoctor --embedded --safe-mode secure --out-file - -", text)
    return re.findall(r"(?s)<pre.*?</pre>|<code.*?</code>|<[^<>]*>", html)


def parse_typst(text: str, path: Path) -> object:
    """Return the compiler's first error, if any, or the tags and code of its HTML output."""
    typst = import_module("typst")
    with NamedTemporaryFile("w", suffix=".typ", dir=path.parent) as file:
        file.write(text)
        file.flush()
        try:
            html = typst.compile(file.name, format="html", root="/").decode()
        except typst.TypstError as error:
            return error.message
    return re.findall(r"(?s)<pre.*?</pre>|<code.*?</code>|<[\w/]+", html)


def parse_python(text: str, path: Path) -> object:
    tree = ast.parse(text)
    scopes = ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef
    for node in ast.walk(tree):
        if isinstance(node, scopes) and ast.get_docstring(node) is not None:
            node.body[0] = ast.Pass()
    return ast.dump(tree), re.findall(r">>>.*|# (?:noqa|type:).*", text)


def find_comment_spans(grammar: str, source: bytes) -> Iterator[tuple[int, int]]:
    """Yield the byte span of each comment that the tree-sitter `grammar` finds in `source`."""
    tree_sitter, module = import_module("tree_sitter"), import_module(f"tree_sitter_{grammar}")
    language = module.language_typescript() if grammar == "typescript" else module.language()
    nodes = [tree_sitter.Parser(tree_sitter.Language(language)).parse(source).root_node]
    while nodes:
        node = nodes.pop()
        if "comment" in node.type:
            yield node.start_byte, node.end_byte
        elif node.type == "preproc_arg" and (comment := re.search(rb"//|/\*", node.text)):
            yield node.start_byte + comment.start(), node.end_byte
        else:
            nodes += reversed(node.children)


def parse_with_tree_sitter(grammar: str, text: str, path: Path) -> object:
    source = text.encode()
    offsets = [0, *chain.from_iterable(find_comment_spans(grammar, source)), len(source)]
    return [source[start:end] for start, end in zip(offsets[::2], offsets[1::2])]


GRAMMARS = {name: name for name in "javascript typescript rust go java c cpp ruby".split()}
GRAMMARS |= {"csharp": "c_sharp", "shell": "bash"}
# By suffix or syntax. Each returns all that an edit to prose must preserve.
PARSERS: dict[str, Callable[[str, Path], object]] = {
    ".qmd": parse_with_pandoc,
    ".Rmd": parse_with_pandoc,
    "markdown": lambda text, path: parse_markdown(text),
    "notebook": parse_notebook,
    "asciidoc": parse_asciidoc,
    "typst": parse_typst,
    "python": parse_python,
    "commit": lambda text, path: run_program("git interpret-trailers --parse", text),
    **{syntax: partial(parse_with_tree_sitter, grammar) for syntax, grammar in GRAMMARS.items()},
}


def main(paths: list[Path]) -> None:
    counts: dict[str, Counter[str]] = {}
    for index, path in enumerate(paths):
        syntax = detect_syntax(path) or "text"
        name = path.suffix if path.suffix in PARSERS else syntax
        source, parse = path.read_text(), PARSERS[name]
        # Each file gets every word replaced, and one of the other edits.
        replacement, *other_edits = FORCED_EDITS
        expected, changed, damaged = parse(source, path), False, False
        for edit_name in (replacement, other_edits[index % len(other_edits)]):
            with force_edits(*FORCED_EDITS[edit_name]):
                fixed = Checker(no_cache=True).fix(source, syntax)
            changed |= fixed != source
            if fixed != source and parse(fixed, path) != expected:
                damaged = True
                print(f"damaged by '{edit_name}': {path}", flush=True)
        counts.setdefault(name, Counter()).update(files=1, changed=changed, damaged=damaged)
    for name, totals in counts.items():
        print(f"{name}:", ", ".join(f"{count} {label}" for label, count in totals.items()))


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
