"""Print a seeded sample of findings with their messages, and the share with a specific reason.

    python benchmarks/explanations.py gold [--count N] [--seed SEED] TSV...
    python benchmarks/explanations.py findings [--count N] [--seed SEED] [--language CODE] PATH...

`gold` explains the reference edits of source/target rows, equally many from each file. It runs no
model and no filter. `findings` checks the files with the models; of a TSV, it checks the sources.
A message is generic if it only states the change. Whether a reason is true needs a label.
"""

import argparse
import random
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec
from safetensors import safe_open

import gecfix
from gecfix.edits.alignment import convert_change_to_edit, find_distant_moves
from gecfix.edits.edit import Edit
from gecfix.edits.words import split_words
from gecfix.languages import LANGUAGES, detect_script
from gecfix.languages.base import Language
from gecfix.languages.explanation import EditExcerpt, explain_edit, explain_move
from gecfix.languages.rule_classifier import classify_edit
from gecfix.markup.readers import detect_syntax
from gecfix.messages import load_templates

CONTEXT_LENGTHS = {"en": 40, "zh": 12}  # characters printed on each side of an edit
GENERIC_MESSAGE = re.compile(
    "|".join(
        re.sub(r"\\\{\w+\\\}", ".*", re.escape(template))
        for key, templates in load_templates().items()
        if key.startswith("change-") or key == "unfixable"
        for template in templates.values()
    ),
    re.DOTALL,
)


class ExplainedEdit(NamedTuple):
    """An edit in its context, as `before[source>target]after`, and its message."""

    marked_text: str
    message: str

    @classmethod
    def from_edit(cls, text: str, edit: Edit, message: str, language_code: str) -> ExplainedEdit:
        """Mark `edit` in `text`, with the context length of `language_code`."""
        length = CONTEXT_LENGTHS[language_code]
        before, after = text[max(edit.start - length, 0) : edit.start], text[edit.end :][:length]
        marked_text = f"{before}[{text[edit.start : edit.end]}>{edit.replacement}]{after}"
        return cls(re.sub(r"\s", " ", marked_text), message)


@cache
def load_similar_characters() -> frozenset[tuple[str, str]]:
    """Return the pairs of Chinese characters that the shipped tagger lists as similar."""
    directory = Path(gecfix.__file__).parent / "models/shipped/zh"
    manifest = msgspec.json.decode((directory / "manifest.json").read_bytes())
    characters = dict(enumerate(manifest["tagger"]["guesses"].split()))
    with safe_open(directory / "tagger.safetensors", "np") as tensors:
        (name,) = (name for name in tensors.keys() if name.endswith("likeness.pairs"))  # noqa: SIM118
        pairs = tensors.get_tensor(name).tolist()
    return frozenset((characters.get(i, ""), characters.get(j, "")) for i, j in pairs)


def read_rows(path: Path) -> list[list[str]]:
    """Return the tab-separated fields of each non-empty line of `path`."""
    return [line.split("\t") for line in path.read_text("utf-8").splitlines() if line]


def explain_pair(source: str, target: str, language: Language) -> Iterator[ExplainedEdit]:
    """Yield the explained edits that turn `source` into `target`, which are in `language`."""
    source, target = map(language.normalize_for_model, (source, target))
    source_words, target_words = split_words(source), split_words(target)
    tokens = [word.text for word in source_words], [word.text for word in target_words]
    changes, edits = language.align_tokens(*tokens), {}
    for change in changes:
        edit = convert_change_to_edit(source, source_words, target, target_words, change)
        original = source[edit.start : edit.end]
        is_similar = (
            language.code == "zh"
            and len(original) == len(edit.replacement)
            and load_similar_characters().issuperset(zip(original, edit.replacement, strict=True))
        )
        edits[change] = replace(edit, is_similar=is_similar)
    moved = [edits[change] for move in find_distant_moves(*tokens, changes) for change in move]
    # Two consecutive removals can share a space, and then cannot both be applied.
    neighbours = [
        edit
        for previous, edit in pairwise([Edit(0, 0, ""), *edits.values()])
        if previous.end <= edit.start
    ]
    for edit in edits.values():
        rule = classify_edit(source, edit, language)
        message = explain_move(source, edit, moved) or explain_edit(
            EditExcerpt.from_edit(source, edit, rule, neighbours), language
        )
        yield ExplainedEdit.from_edit(source, edit, message.render(language.code), language.code)


def sample_gold_edits(paths: list[Path], count: int, seed: int) -> list[ExplainedEdit]:
    """Return up to `count` edits from the rows of `paths`, which are shuffled with `seed`."""
    sample: list[ExplainedEdit] = []
    for index, path in enumerate(paths):
        rows = [row for row in read_rows(path) if len(row) > 1]
        random.Random(seed).shuffle(rows)
        edits = (
            edit for row in rows for edit in explain_pair(row[0], row[1], detect_script(row[0]))
        )
        sample += islice(edits, (count - len(sample)) // (len(paths) - index))
    return sample


def sample_findings(paths: list[Path], count: int, seed: int, language: str) -> list[ExplainedEdit]:
    """Return up to `count` findings in `language` from `paths`, sampled with `seed`."""
    checker, edits = gecfix.Checker(language=language), []
    for path in paths:
        if path.suffix == ".tsv":
            text = "\n".join(row[0] for row in read_rows(path))
            findings = checker.check(text, "lines")
        else:
            text = path.read_text("utf-8")
            findings = checker.check(text, detect_syntax(path) or "text")
        for finding in findings:
            edit = Edit(finding.start, finding.end, finding.replacement)
            edits.append(
                ExplainedEdit.from_edit(text, edit, finding.message, finding.message_language)
            )
    return random.Random(seed).sample(edits, min(count, len(edits)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=("gold", "findings"))
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=200, help="the sample size")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--language", choices=("auto", *LANGUAGES), default="auto", help="for `findings`"
    )
    arguments = parser.parse_args()
    if missing := [str(path) for path in arguments.paths if not path.is_file()]:
        parser.error(f"not a file: {', '.join(missing)}")
    if arguments.count < 1:
        parser.error("--count must be at least 1")
    options = arguments.paths, arguments.count, arguments.seed
    sample = (
        sample_gold_edits(*options)
        if arguments.mode == "gold"
        else sample_findings(*options, arguments.language)
    )
    specific_count = 0
    for edit in sample:
        is_specific = not GENERIC_MESSAGE.fullmatch(edit.message)
        specific_count += is_specific
        print("specific" if is_specific else "generic", *edit, sep="\t")
    share = specific_count / max(len(sample), 1)
    print(f"{specific_count} of {len(sample)} have a specific reason ({share:.1%})")


if __name__ == "__main__":
    main()
