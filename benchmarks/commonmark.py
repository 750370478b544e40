"""Force edits into every example of the CommonMark spec, and compare structures with markdown-it.

python benchmarks/commonmark.py spec.txt
"""

import re
import sys
from pathlib import Path

from markdown_it import MarkdownIt
from scripted_engine import FORCED_EDITS, force_edits

from gecfix.checker import Checker

EXAMPLE = re.compile(r"^`{32} example\n(.*?)^\.$", re.MULTILINE | re.DOTALL)


def describe_structure(text: str) -> list[object]:
    """Return the tokens that markdown-it finds in `text`, without their prose."""
    tokens = MarkdownIt().parse(text)
    while any(token.children for token in tokens):
        children = [token.children or [] for token in tokens]
        for token in tokens:
            token.children = None
        tokens = [
            part
            for token, token_children in zip(tokens, children)
            for part in (token, *token_children)
        ]
    contents = {
        "html_block": lambda text: re.findall("<[^<>]*>", text),
        "inline": bool,
        "image": bool,
    }
    return [
        (
            token.type,
            token.tag,
            token.attrs,
            token.info,
            contents.get(token.type, str)(token.content),
        )
        for token in tokens
        if token.type not in ("text", "text_special")
    ]


def main(spec_path: Path) -> None:
    examples = [text.replace("→", "\t") for text in EXAMPLE.findall(spec_path.read_text())]
    for name, script in FORCED_EDITS.items():
        with force_edits(*script):
            checker = Checker(no_cache=True)
            changed = [
                (text, fixed)
                for text in examples
                if (fixed := checker.fix(text, "markdown")) != text
            ]
        broken = [
            pair for pair in changed if describe_structure(pair[0]) != describe_structure(pair[1])
        ]
        print(
            f"{name}: {len(changed)} of {len(examples)} changed, {len(broken)} broken",
            *broken,
            sep="\n  ",
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
