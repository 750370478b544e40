"""The output of InstructGEC's tagger, and its conversion to an instruction."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from gecfix.edits.instructions import InstructionTag
from gecfix.edits.tags import Tag
from gecfix.models.backbone import Array

OTHER_WORD = ""  # stands for every word outside the head's vocabulary


@dataclass
class Tagging:
    """Probabilities by position: 0 is the start of the sentence, and n is its nth word.

    Attributes:
        tags: The probability of each `Tag`. It may have a leading batch dimension.
        gaps: The probability of an insertion after the position.
        replacements: For likely replacements, the probabilities of the best words.
        insertions: For likely insertions, the same.
    """

    tags: Array
    gaps: Array
    replacements: dict[int, dict[str, float]] = field(default_factory=dict)
    insertions: dict[int, dict[str, float]] = field(default_factory=dict)

    @classmethod
    def from_probabilities(cls, tags: Array, gaps: Array | None) -> Tagging:
        """Wrap the softmax outputs `tags` and `gaps`. The plain head has no `gaps`."""
        if gaps is None:  # its first three labels have the same values as in `Tag`
            gap_probabilities = tags[..., InstructionTag.ADD]
            tags = tags[..., : InstructionTag.ADD].copy()
            tags[..., Tag.KEEP] += gap_probabilities
        else:
            gap_probabilities = gaps[..., 1]
        tags[..., 0, :] = 0
        tags[..., 0, Tag.KEEP] = 1
        return cls(tags, gap_probabilities)

    @property
    def changes(self) -> Array:
        """The probability that the word at each position changes."""
        return 1 - self.tags[..., Tag.KEEP]

    def collapse_tags(self, threshold: float) -> NDArray[np.int_]:
        """Return the paper's `<k> <r> <a> <d>`, flagging probabilities from `threshold` up."""
        is_deletion = self.tags[..., Tag.DELETE] > self.changes / 2
        return np.where(
            self.changes >= threshold,
            np.where(is_deletion, InstructionTag.DELETE, InstructionTag.REPLACE),
            np.where(self.gaps >= threshold, InstructionTag.ADD, InstructionTag.KEEP),
        )

    def build_instruction(self, threshold: float) -> list[InstructionTag]:
        """Return `collapse_tags(threshold)` for a single sentence."""
        return list(map(InstructionTag, self.collapse_tags(threshold).tolist()))
