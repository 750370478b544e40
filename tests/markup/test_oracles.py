"""Each format's own parser finds the same structure after forced edits."""

import ast
import re
import shutil
import subprocess

import docutils.core
import docutils.nodes
import nbformat
import pytest
import typst
from markdown_it import MarkdownIt
from markup_helpers import CASES

from gecfix import Checker


def parse_markdown(text):
    tokens = MarkdownIt().enable("table").parse(text)
    tokens = [part for token in tokens for part in (token, *(token.children or ()))]
    return [
        (t.type, t.attrs, t.content * (t.type not in ("inline", "image", "html_block")))
        for t in tokens
        if t.type != "text"
    ]


def parse_rst(text):
    tree = docutils.core.publish_doctree(
        text, settings_overrides={"report_level": 5, "halt_level": 5}
    )
    literal_types = (docutils.nodes.literal, docutils.nodes.literal_block, docutils.nodes.comment)
    return [
        (node.tagname, node.astext() * isinstance(node, literal_types))
        for node in tree.findall(docutils.nodes.Element)
    ]


def parse_notebook(text):
    notebook = nbformat.reads(text, as_version=4)
    nbformat.validate(notebook)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "markdown"):
        cell.source = parse_markdown(cell.source)
    return notebook


def extract_tags_and_code(html):
    return re.findall(r"(?s)<pre.*?</pre>|<code.*?</code>|<[^<>]*>", html)


def parse_asciidoc(text):
    if not shutil.which("asciidoctor"):
        pytest.skip("asciidoctor is not installed")
    command = ["asciidoctor", "--embedded", "--out-file", "-", "-"]
    return extract_tags_and_code(subprocess.check_output(command, input=text, text=True))


def parse_typst(text):
    return extract_tags_and_code(typst.compile(text.encode(), format="html").decode())


def parse_python(text):
    tree = ast.parse(text)
    tree.body[0] = ast.Pass()  # the module's docstring
    return ast.dump(tree), re.findall(">>>.*|# (?:noqa|type).*", text)


PARSERS = {
    "markdown": parse_markdown,
    "rst": parse_rst,
    "notebook": parse_notebook,
    "asciidoc": parse_asciidoc,
    "typst": parse_typst,
    "python": parse_python,
}


@pytest.mark.parametrize("syntax", PARSERS)
def test_another_parser_sees_the_same_structure_after_forced_edits(model, syntax):
    model.corruptions = [
        (r"\b(?:is|it)\b", "are", 1.0),
        (r"\bthe ", "", 1.0),
        (r"(?<=\bteh)\b", ",", 1.0),
    ]
    sample = CASES[syntax]["overview"].split("!!! note")[0].replace("teh cell", "the cell")
    fixed = Checker().fix(sample, syntax)
    assert fixed != sample
    assert PARSERS[syntax](fixed) == PARSERS[syntax](sample)
