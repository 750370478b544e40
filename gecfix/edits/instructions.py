"""InstructGEC's instructions (equation 1), masking (section 3.2) and prompts (equations 2, 3).

An instruction has one entry for the sentence's start and one a word. `<a>` means "add after
this", so only `<k>` or `<a>` can stand at the start. A word that is replaced or deleted and also
followed by an insertion keeps its `<r>` or `<d>`.
"""

from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from random import Random
from typing import Literal

from gecfix.edits.alignment import Change
from gecfix.edits.subwords import SubwordTokenizer, TokenIds

Layout = Literal["prefix", "inline", "none"]


class InstructionTag(IntEnum):
    """A sub-instruction. The first four are the labels of the paper's tagger."""

    KEEP = 0
    DELETE = 1
    REPLACE = 2
    ADD = 3
    MASK = 4


# The keys of `markers` in recipes and manifests.
MARKER_KEYS = {
    InstructionTag.KEEP: "keep",
    InstructionTag.DELETE: "delete",
    InstructionTag.REPLACE: "replace",
    InstructionTag.ADD: "add",
    InstructionTag.MASK: "mask",
}


def build_gold_instruction(length: int, changes: Iterable[Change]) -> list[InstructionTag]:
    """Return the instruction for `changes` to a sentence of `length` words."""
    instruction = [InstructionTag.KEEP] * (length + 1)
    for change in changes:
        if change.start < change.end:
            tag = (
                InstructionTag.REPLACE
                if change.target_start < change.target_end
                else InstructionTag.DELETE
            )
            instruction[change.start + 1 : change.end + 1] = [tag] * (change.end - change.start)
        elif instruction[change.start] == InstructionTag.KEEP:
            instruction[change.start] = InstructionTag.ADD
    return instruction


def count_skipped_words(instruction: Sequence[InstructionTag], lead: int) -> int:
    """Return how many words BART skips if it starts `lead` words before the first flag."""
    first = next((position for position, tag in enumerate(instruction) if tag), 0)
    return max(first - 1 - lead, 0) if lead else 0


def mask_kept_words(
    token_ids: Sequence[TokenIds],
    instruction: Sequence[InstructionTag],
    rate: float,
    tokenizer: SubwordTokenizer,
    rng: Random,
) -> tuple[list[TokenIds], list[InstructionTag]]:
    """Draw `rate` of the `<k>` words: 80% become `<m>` masks, 10% random `<r>` tokens, 10% stay."""
    masked, marked = list(token_ids), list(instruction)
    for index, tag in enumerate(instruction[1:]):
        if tag != InstructionTag.KEEP or rng.random() >= rate:
            continue
        sample = rng.random()
        if sample < 0.8:
            masked[index], marked[index + 1] = (tokenizer.mask,), InstructionTag.MASK
        elif sample < 0.9:
            token = rng.randrange(tokenizer.tokenizer.get_vocab_size())
            masked[index], marked[index + 1] = (token,), InstructionTag.REPLACE
    return masked, marked


class PromptBuilder:
    """Sub-instructions are written with tokens that the backbone has, named in `markers`."""

    def __init__(
        self, tokenizer: SubwordTokenizer, layout: Layout, markers: Mapping[str, str]
    ) -> None:
        self.tokenizer, self.layout = tokenizer, layout
        self.ids = {tag: tokenizer.get_token_id(markers[key]) for tag, key in MARKER_KEYS.items()}

    def __call__(
        self, token_ids: Sequence[TokenIds], instruction: Sequence[InstructionTag]
    ) -> list[int]:
        if self.layout == "none":
            return self.tokenizer.build_sequence(token_ids)
        if self.layout == "prefix":
            return self._build_prefix_prompt(token_ids, instruction)
        return self._build_inline_prompt(token_ids, instruction)

    def _build_prefix_prompt(
        self, token_ids: Sequence[TokenIds], instruction: Sequence[InstructionTag]
    ) -> list[int]:
        """The paper's `I [SEP] X`, with one sub-instruction a token."""
        tags = [instruction[0]]
        for word, tag in zip(token_ids, instruction[1:], strict=True):
            tags += [InstructionTag.KEEP if tag == InstructionTag.ADD else tag] * (
                len(word) - 1
            ) + [tag]
        start, *sentence = self.tokenizer.build_sequence(token_ids)
        return [start, *(self.ids[tag] for tag in tags), self.tokenizer.end, *sentence]

    def _build_inline_prompt(
        self, token_ids: Sequence[TokenIds], instruction: Sequence[InstructionTag]
    ) -> list[int]:
        """`<r>` and `<d>` before their word and `<a>` after it: half the length of the paper's."""
        marked: list[TokenIds] = []
        for word, tag in zip([(), *token_ids], instruction, strict=True):
            if tag in (InstructionTag.REPLACE, InstructionTag.DELETE):
                word = (self.ids[tag], *word)
            marked.append((*word, self.ids[tag]) if tag == InstructionTag.ADD else word)
        return self.tokenizer.build_sequence(marked)
