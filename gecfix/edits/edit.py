"""A change to a piece of text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True, slots=True, order=True)
class Edit:
    """Replace `text[start:end]` with `replacement`."""

    start: int
    end: int
    replacement: str
    is_similar: bool = False  # the source and the replacement sound or look alike

    def overlaps(self, other: Edit) -> bool:
        """Return whether this edit and `other` share characters, or insert at the same offset."""
        is_same_span = (self.start, self.end) == (other.start, other.end)
        return is_same_span or (self.start < other.end and other.start < self.end)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Splice `edits` into `text`. Raises ValueError if they overlap."""
    segments: list[str] = []
    offset = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if edit.start < offset:
            raise ValueError(f"overlapping edits at {edit.start}")
        segments += text[offset : edit.start], edit.replacement
        offset = edit.end
    return "".join(segments) + text[offset:]


def iterate_output_spans(edits: Iterable[Edit]) -> Iterator[tuple[int, int]]:
    """Yield the span of each of the sorted `edits` in the text that `apply_edits` returns."""
    shift = 0
    for edit in edits:
        start = edit.start + shift
        yield start, start + len(edit.replacement)
        shift += len(edit.replacement) - (edit.end - edit.start)
