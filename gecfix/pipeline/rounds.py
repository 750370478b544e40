"""Correction in rounds: edits of a corrected sentence, composed into edits of the original."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from gecfix.edits.edit import Edit, apply_edits, iterate_output_spans

MAX_ROUNDS = 4


@dataclass(frozen=True, slots=True)
class Correction:
    """Sorted `edits` that are applied together or not at all."""

    edits: tuple[Edit, ...]
    confidence: float


@dataclass
class CorrectedSentence:
    """A sentence and the corrections accepted so far, in the offsets of `source`."""

    source: str
    corrections: list[Correction] = field(default_factory=list)

    @property
    def text(self) -> str:
        """The sentence with its corrections applied."""
        return apply_edits(self.source, (e for c in self.corrections for e in c.edits))

    def add_corrections(self, corrections: Sequence[Correction]) -> None:
        """Accept `corrections`, whose edits do not overlap and are in the offsets of `text`."""
        tagged_edits = [(edit, c) for c in corrections for edit in c.edits]
        added: dict[Correction, Correction] = {}  # each one's part that is already composed
        # From right to left, the offsets of the remaining edits stay valid.
        for edit, correction in sorted(tagged_edits, key=lambda item: item[0], reverse=True):
            source_edit, absorbed = self.map_edit(edit)
            members = [c for c in self.corrections if not absorbed.isdisjoint(c.edits)]
            members += [c for c in [added.get(correction)] if c and c not in members]
            edits = [e for member in members for e in member.edits if e not in absorbed]
            if self.source[source_edit.start : source_edit.end] != source_edit.replacement:
                edits.append(source_edit)
            confidence = min(c.confidence for c in (correction, *members))
            merged = Correction(tuple(sorted(edits)), confidence)
            self.corrections = [c for c in self.corrections if c not in members] + [merged]
            added = {c: merged if part in members else part for c, part in added.items()}
            added[correction] = merged
        self.corrections = [c for c in self.corrections if c.edits]

    def map_edit(self, edit: Edit) -> tuple[Edit, set[Edit]]:
        """Map `edit` of `text` to `source`; also return the accepted edits that it absorbs."""
        accepted = sorted(e for c in self.corrections for e in c.edits)
        start, end, start_shift, end_shift = edit.start, edit.end, 0, 0
        absorbed = set()
        for earlier, (output_start, output_end) in zip(accepted, iterate_output_spans(accepted)):
            growth = len(earlier.replacement) - (earlier.end - earlier.start)
            # Two insertions at one source offset would have no defined order.
            are_insertions = earlier.start == earlier.end and edit.start == edit.end
            if (output_start < edit.end and edit.start < output_end) or (
                are_insertions and output_start <= edit.start <= output_end
            ):
                absorbed.add(earlier)
                start, end = min(start, output_start), max(end, output_end)
                end_shift += growth
            elif output_end <= edit.start:
                start_shift, end_shift = start_shift + growth, end_shift + growth
        text = self.text
        replacement = text[start : edit.start] + edit.replacement + text[edit.end : end]
        mapped = replace(
            edit, start=start - start_shift, end=end - end_shift, replacement=replacement
        )
        return mapped, absorbed
