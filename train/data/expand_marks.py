"""Turn sentences with inline error marks into TSV pairs.

    python train/data/expand_marks.py en < marked.txt >> train/data/en/written.tsv

A mark is `{erroneous|correction}`, optionally followed by other acceptable corrections, as in
`They {|are|were} waiting.` A line without marks is a correct sentence.
"""

import re
import sys

_MARK = re.compile(r"\{([^{}]*\|[^{}]*)\}")
_MAX_REFERENCES = 3


def expand_line(line: str, language: str) -> list[str]:
    """Return the source and references of `line`, or an empty list if a mark is malformed."""

    def select_field(index: int) -> str:
        def get_field(mark: re.Match[str]) -> str:
            fields = mark[1].split("|")
            return fields[index if index < len(fields) else 1]

        text = " ".join(_MARK.sub(get_field, line).split())
        return re.sub(r" (?=[,.;:?!](?: |$))", "", text) if language == "en" else text

    source, *references = map(select_field, range(1 + _MAX_REFERENCES))
    is_malformed = not source or any(character in source for character in "{|}")
    return [] if is_malformed else [source, *dict.fromkeys(references)]


if __name__ == "__main__":
    for marked_line in sys.stdin:
        if row := expand_line(marked_line, sys.argv[1]):
            print(*row, sep="\t")
