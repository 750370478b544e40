"""InstructGEC's instruction tuning of BART (Algorithm 1, lines 3 to 10)."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from accelerate import PartialState
from torch import Tensor, nn

from gecfix.edits.alignment import Change, align
from gecfix.edits.instructions import (
    InstructionTag,
    PromptBuilder,
    build_gold_instruction,
    count_skipped_words,
    mask_kept_words,
)
from gecfix.edits.subwords import TokenIds
from gecfix.edits.words import split_words
from gecfix.errors import GecfixError
from gecfix.models.manifest import CorrectorConfig, Manifest, Model
from gecfix.training.corpus import Pair
from gecfix.training.frozen_tagger import FrozenTagger
from gecfix.training.int8 import Int8Linear
from gecfix.training.losses import compute_total_loss
from gecfix.training.recipe import Recipe, Stage
from gecfix.training.task import IGNORED, Batch, Task, copy_component, pad_rows

# Rare tokens that have pretrained embeddings. BART's mask token already marks a gap.
_BART_MARKERS = {"keep": "Ġ=", "delete": "Ġ^", "replace": "Ġ~", "add": "<mask>", "mask": "Ġ_"}
_BERT_MARKERS = {name: f"[unused{number}]" for number, name in enumerate(_BART_MARKERS, 1)}
_TRAILING_WORDS = 5  # kept in the target after the last flag; serving stops earlier


class AlignedPair(NamedTuple):
    """A pair as token ids by word, before the tagger has predicted its instruction."""

    source: list[TokenIds]
    target: list[TokenIds]
    tagger_source: list[TokenIds]  # the source in the tagger's own vocabulary
    changes: list[Change]


class PromptExample(NamedTuple):
    """One target with its prompts: the predicted and the gold one, or either alone."""

    prompts: list[list[int]]
    target: list[int]
    forced_count: int  # serving forces these opening tokens, so they have no loss


class InstructGecTask(Task[AlignedPair]):
    """Trains BART to rewrite a sentence under a tagger's instruction."""

    role, metric = "corrector", "token_accuracy"
    architectures = ("bart",)

    def __init__(self, recipe: Recipe) -> None:
        options = recipe.instructgec
        initial_model = Model.open(recipe.init) if recipe.init else None
        if initial_model and not initial_model.corrector:
            raise GecfixError(f"{recipe.init} has no BART to continue from")
        super().__init__(recipe, initial_model.corrector if initial_model else None)
        tagger_name = options.tagger or recipe.init or ""
        self.initial_model, self.tagger_model = initial_model, Model.open(tagger_name)
        if self.tagger_model.manifest.tagger.head == "iln":
            raise GecfixError(f"{tagger_name} is not from `train tagger`")
        is_bart_vocabulary = self.tokenizer.tokenizer.token_to_id("<mask>")
        self.markers = dict(_BART_MARKERS if is_bart_vocabulary else _BERT_MARKERS)
        self.markers.update(options.markers.items())
        self.layout, self.lead = options.layout, options.lead or 0
        if self.initial_component and isinstance(
            config := self.initial_component.config, CorrectorConfig
        ):
            self.layout, self.markers = config.layout, config.markers
            self.lead = config.lead if options.lead is None else options.lead
        self.build_prompt = PromptBuilder(self.tokenizer, self.layout, self.markers)
        self.tagger = FrozenTagger(recipe, tagger_name)
        self.mask_rng = Random(f"{recipe.seed} {PartialState().process_index}")
        embeddings = self.backbone.shared.weight
        is_quantized = self.precision == "int8" and not embeddings.requires_grad
        self.project = Int8Linear(embeddings, None) if is_quantized else None
        if self.project:
            self.project.compile(dynamic=True)
        self.finish_building()

    def build_examples(self, pairs: Sequence[Pair], rng: Random) -> list[AlignedPair]:
        return [self.align_pair(*pair) for pair in pairs]

    def align_pair(self, source: str, target: str) -> AlignedPair:
        """Tokenize and align `source` and `target`."""
        source_words, target_words = split_words(source), split_words(target)
        return AlignedPair(
            self.tokenizer.encode_words(source_words),
            self.tokenizer.encode_words(target_words),
            self.tagger.task.tokenizer.encode_words(source_words),
            align([word.text for word in source_words], [word.text for word in target_words]),
        )

    def count_tokens(self, example: AlignedPair) -> int:
        source_count = (sum(map(len, example.source)) + 2) * (2 if self.layout == "prefix" else 1)
        return max(source_count, sum(map(len, example.target)) + 2)

    def collate_examples(self, examples: list[AlignedPair], rng: Random) -> list[AlignedPair]:
        return examples

    def finish_batch(self, collated: list[AlignedPair], stage: Stage) -> Batch:
        """Predict the instructions for `collated`, draw fresh masks, and build the tensors."""
        options = self.recipe.instructgec
        prompt_kind = stage.prompts or options.prompts
        predictions: list[list[InstructionTag]] = [[]] * len(collated)
        if prompt_kind != "gold" and self.layout != "none":
            predictions = self.tagger.predict_instructions([p.tagger_source for p in collated])
        rows = list(zip(collated, predictions, strict=True))
        if options.flagged_only:
            rows = [row for row in rows if any(row[1]) or (not row[1] and row[0].changes)] or rows
        examples = [example for row in rows for example in self.build_prompts(*row, prompt_kind)]
        pad_id, end_id = self.tokenizer.pad, self.tokenizer.end
        prompts = [e.prompts[i] for i in range(len(examples[0].prompts)) for e in examples]
        labels = [[IGNORED] * e.forced_count + e.target[e.forced_count :] for e in examples]
        return {
            "prompts": pad_rows(prompts, pad_id)[:, : self.max_tokens],
            "decoder_inputs": pad_rows([[end_id, *e.target[:-1]] for e in examples], pad_id),
            "labels": pad_rows(labels, IGNORED),
        }

    def build_prompts(
        self, pair: AlignedPair, predicted: list[InstructionTag], prompt_kind: str
    ) -> Iterator[PromptExample]:
        """Yield the examples of `prompt_kind` for `pair`; `predicted` is empty if it is unused."""
        gold = build_gold_instruction(len(pair.source), pair.changes)
        instructions = [predicted] if predicted else []
        if prompt_kind != "predicted" or not predicted:
            instructions.append(gold)
        rate = self.recipe.instructgec.mask_rate if self.training else 0
        prompts = [
            self.build_prompt(
                *mask_kept_words(pair.source, tags, rate, self.tokenizer, self.mask_rng)
            )
            for tags in instructions
        ]
        target, forced_count = self._build_target(pair, instructions[0])
        for group in [[prompt] for prompt in prompts] if prompt_kind == "union" else [prompts]:
            yield PromptExample(group, target, forced_count)

    def _build_target(
        self, pair: AlignedPair, instruction: list[InstructionTag]
    ) -> tuple[list[int], int]:
        """With a `lead`, the target covers only the span around the flags."""
        source, target, changes = pair.source, pair.target, pair.changes
        if not self.lead:
            return self.tokenizer.build_sequence(target), 1
        if skipped_count := count_skipped_words(instruction, self.lead):
            end = Change(len(source), len(source), len(target), len(target))
            first = next((change for change in changes if change.start > skipped_count), end)
            target = source[skipped_count : first.start] + target[first.target_start :]
        flags = [position for position, tag in enumerate(instruction) if tag]
        last_position = max(flags + [change.end for change in changes], default=len(source))
        dropped_count = max(len(source) - last_position - _TRAILING_WORDS, 0)
        tokens = self.tokenizer.build_sequence(target[: len(target) - dropped_count])
        return tokens[:-1] if dropped_count else tokens, 1 + bool(skipped_count)

    def forward(self, prompts: Tensor, decoder_inputs: Tensor, labels: Tensor) -> dict[str, Tensor]:
        prompt_count, is_labelled = len(prompts) // len(labels), labels != IGNORED
        states = self.backbone(
            prompts,
            attention_mask=prompts != self.tokenizer.pad,
            decoder_input_ids=decoder_inputs.repeat(prompt_count, 1),
            use_cache=False,
        ).last_hidden_state[is_labelled.repeat(prompt_count, 1)]
        logits = (
            self.project(states)
            if self.project
            else nn.functional.linear(states, self.backbone.shared.weight)
        )
        outputs = list(logits.log_softmax(-1, dtype=torch.float32).chunk(prompt_count))
        options, targets = self.recipe.instructgec, labels[is_labelled]
        loss = compute_total_loss(outputs, targets, options.divergence, options.divergence_weight)
        if self.training:
            return {"loss": loss}
        correct_count, label_count = (outputs[0].argmax(-1) == targets).sum(), is_labelled.sum()
        return {"loss": loss, "counts": torch.stack([correct_count, label_count, label_count])}

    def build_manifest(self, directory: Path) -> Manifest:
        copy_component(self.tagger_model.tagger, directory)
        manifest = Manifest(
            language=self.recipe.language,
            tagger=self.tagger.task.tagger_config,
            corrector=CorrectorConfig(
                **self.component_fields, layout=self.layout, markers=self.markers, lead=self.lead
            ),
        )
        for model in filter(None, (self.initial_model, self.tagger_model)):
            manifest.inherit_from(model.manifest)
        return manifest
