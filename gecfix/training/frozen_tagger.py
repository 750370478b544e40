"""The trained tagger that predicts BART's instructions during training."""

from collections import Counter
from collections.abc import Sequence

import torch
from accelerate import PartialState
from msgspec.structs import replace

from gecfix.edits.instructions import InstructionTag
from gecfix.edits.subwords import TokenIds
from gecfix.inference.tagging import Tagging
from gecfix.training.heads import build_word_inputs
from gecfix.training.recipe import Recipe
from gecfix.training.tagger import TaggerTask


class FrozenTagger:
    """Runs the tagger of the model `name` on the training device, with `recipe`'s thresholds."""

    def __init__(self, recipe: Recipe, name: str) -> None:
        self.task = TaggerTask(replace(recipe, init=name), Counter())
        self.device = PartialState().device
        self.task.requires_grad_(False).eval().to(self.device)

    @torch.no_grad()
    def predict_instructions(
        self, sentences: Sequence[Sequence[TokenIds]]
    ) -> list[list[InstructionTag]]:
        """Return an instruction for each of `sentences`, given as this tagger's token ids."""
        inputs = build_word_inputs(sentences, self.task.tokenizer)
        with torch.autocast(self.device.type, torch.bfloat16, self.task.precision != "fp32"):
            states = self.task.encode_words(**{k: v.to(self.device) for k, v in inputs.items()})
            tags, gaps = self.task.classify_states(states)
        tagging = Tagging.from_probabilities(
            tags.float().softmax(-1).cpu().numpy(),
            None if gaps is None else gaps.float().softmax(-1).cpu().numpy(),
        )
        members = list(InstructionTag)
        rows = tagging.collapse_tags(self.task.tagger_config.flag_threshold).tolist()
        return [
            [members[value] for value in row[: len(words) + 1]]
            for row, words in zip(rows, sentences, strict=True)
        ]
