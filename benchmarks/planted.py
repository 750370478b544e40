"""Plant errors in documents: are those found in the bare sentence also found inside the markup?

    python benchmarks/planted.py [--scripted] DIRECTORY...

Other parsers extract the bare sentences, so prose that a reader skips counts as missed. They need
the same packages as damage.py. `--scripted` plants one typo, and replaces the models with a
regular expression that finds it, which measures only the readers and the filters.
"""

import argparse
import ast
import html
import io
import json
import re
import tokenize
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from random import Random

import docutils.core
import docutils.nodes
from damage import GRAMMARS, find_comment_spans, run_program
from markdown_it import MarkdownIt
from pylatexenc.latex2text import LatexNodes2Text
from scripted_engine import use_scripted_engine

from gecfix import Checker, Finding
from gecfix.markup.readers import detect_syntax
from gecfix.project.discovery import is_prose_name

ERRORS = {
    "the": "the the",
    "is": "are",
    "are": "is",
    "an": "a",
    "has": "have",
    "which": "wich",
    "with": "whith",
}
ERRORS_PER_FILE = 15
FIRST_MARKER = 0xE000  # private-use characters identify the errors in a parser's output
MARKER = re.compile("[\ue000-\ue0ff]")
LICENCE = re.compile("(?i)copyright|licen[cs]e|warranty")


def extract_paragraphs(text: str, syntax: str) -> list[str]:
    """Return the plain paragraphs that a parser other than gecfix's finds in `text`."""
    if syntax == "markdown":
        formats = {"text": "{}", "code_inline": "`{}`", "softbreak": " "}
        return [
            "".join(formats.get(t.type, "").format(t.content) for t in block.children or ())
            for block in MarkdownIt().enable("table").parse(text)
        ]
    if syntax == "notebook":
        cells = (cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "markdown")
        return [
            p for cell in cells for p in extract_paragraphs("".join(cell["source"]), "markdown")
        ]
    if syntax == "rst":
        settings = {"report_level": 5, "halt_level": 5, "file_insertion_enabled": False}
        tree = docutils.core.publish_doctree(text, settings_overrides=settings)
        nodes = tree.findall(docutils.nodes.paragraph)
        return [node.rawsource.replace("``", "`") for node in nodes]
    if syntax == "asciidoc":
        page = re.sub("</?code>", "`", run_program("asciidoctor --embedded --out-file - -", text))
        return [html.unescape(re.sub("<.*?>", "", p)) for p in re.findall("(?s)<p>.*?</p>", page)]
    if syntax == "latex":
        text = LatexNodes2Text(math_mode="verbatim").latex_to_text(text)
    elif syntax == "python" or syntax in GRAMMARS:
        comments = (c for c in extract_comments(text, syntax) if not LICENCE.search(c))
        text = re.sub(r"(?m)^[ \t]*[/*#!]+ ?|\*/", "", "\n\n".join(comments))
    return re.split(r"\n\s*\n", text)


def extract_comments(text: str, syntax: str) -> Iterator[str]:
    """Yield the docstrings in `text`, and its comments, joining those on consecutive lines."""
    if syntax == "python":
        scopes = ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef
        nodes = (node for node in ast.walk(ast.parse(text)) if isinstance(node, scopes))
        yield from (ast.get_docstring(node) or "" for node in nodes)
        tokens = tokenize.generate_tokens(io.StringIO(text).readline)
        lines = {t.start[0]: t.string for t in tokens if t.type == tokenize.COMMENT}
        merged = "".join("\n\0"[n - 1 not in lines] + line for n, line in lines.items())
    else:
        source, merged, offset = text.encode(), "", 0
        for start, end in find_comment_spans(GRAMMARS[syntax], source):
            is_adjacent = (
                not source[offset:start].strip() and source.count(b"\n", offset, start) < 2
            )
            merged += ("\n" if is_adjacent else "\0") + source[start:end].decode().rstrip()
            offset = end
    yield from merged.split("\0")


def overlaps_finding(findings: list[Finding], start: int, end: int) -> bool:
    return any(finding.start <= end and start <= finding.end for finding in findings)


def measure_file(
    path: Path, errors: Mapping[str, str], checker: Checker, rng: Random
) -> Iterator[bool]:
    """For each planted error that is found in its bare sentence, yield whether it is in `path`."""
    source, syntax = path.read_text(), detect_syntax(path) or "text"
    matches = list(re.finditer(rf"(?<=[\w,`*$}}] )(?:{'|'.join(errors)})(?= )", source))
    if syntax == "python":  # "is" and "with" are also keywords
        line_starts = [0, 0, *(line_end.end() for line_end in re.finditer("\n", source))]
        tokens = tokenize.generate_tokens(io.StringIO(source).readline)
        names = {line_starts[t.start[0]] + t.start[1] for t in tokens if t.type == tokenize.NAME}
        matches = [match for match in matches if match.start() not in names]
    matches = sorted(rng.sample(matches, min(ERRORS_PER_FILE, len(matches))), key=re.Match.start)
    planted, marked, spans, offset = "", "", [], 0
    for index, match in enumerate(matches):
        error = errors[match[0]]
        planted += source[offset : match.start()] + error
        marked += source[offset : match.start()] + chr(FIRST_MARKER + index) + error
        spans.append((len(planted) - len(error), len(planted)))
        offset = match.end()
    findings = checker.check(planted + source[offset:], syntax)
    for paragraph in extract_paragraphs(marked + source[offset:], syntax):
        for sentence in re.split(r"(?<=[.?!]) (?=[A-Z])", " ".join(paragraph.split())):
            for index, marker in enumerate(MARKER.finditer(sentence)):
                start, end = spans[ord(marker[0]) - FIRST_MARKER]
                bare_findings, bare_start = (
                    checker.check(MARKER.sub("", sentence), "lines"),
                    marker.start() - index,
                )
                if overlaps_finding(bare_findings, bare_start, bare_start + end - start):
                    is_found = overlaps_finding(findings, start, end)
                    if not is_found:
                        print(f"missed in {path.name}: {planted[max(start - 50, 0) : end + 30]!r}")
                    yield is_found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", nargs="+", type=Path)
    parser.add_argument("--scripted", action="store_true")
    arguments = parser.parse_args()
    errors = {"the": "teh"} if arguments.scripted else ERRORS
    checker, rng = Checker(no_cache=arguments.scripted), Random(0)
    bare_counts, markup_counts = Counter[str](), Counter[str]()
    with use_scripted_engine(r"\bteh\b", "the") if arguments.scripted else nullcontext():
        for directory in arguments.directories:
            for path in filter(is_prose_name, sorted(directory.iterdir())):
                for is_found in measure_file(path, errors, checker, rng):
                    bare_counts[path.suffix] += 1
                    markup_counts[path.suffix] += is_found
    for suffix, bare_count in bare_counts.items():
        print(f"{suffix}: {markup_counts[suffix]} of {bare_count}")
    print(f"all: {markup_counts.total()} of {bare_counts.total()}")


if __name__ == "__main__":
    main()
