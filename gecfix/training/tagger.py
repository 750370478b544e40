"""InstructGEC's sequence tagging model (Algorithm 1, lines 1 and 2)."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor, nn

from gecfix.edits.alignment import align
from gecfix.edits.instructions import build_gold_instruction
from gecfix.edits.subwords import TokenIds
from gecfix.edits.tags import Tag, get_tag_steps
from gecfix.edits.words import split_word_texts, split_words
from gecfix.errors import GecfixError
from gecfix.models.manifest import Manifest, Model, TaggerConfig
from gecfix.training.corpus import Pair
from gecfix.training.heads import (
    VocabularyHead,
    build_classifier,
    build_word_inputs,
    count_changes,
    pool_words,
    sum_cross_entropy,
)
from gecfix.training.recipe import Recipe
from gecfix.training.task import IGNORED, Batch, Task, pad_rows

_WORD_LOSS_WEIGHT = 0.5  # of the predicted words, relative to the tags


class TaggerExample(NamedTuple):
    """A sentence's token ids by word, and labels for its start and each word."""

    token_ids: list[TokenIds]
    labels: dict[str, list[int]]


class WordTask(Task[TaggerExample]):
    """A task that labels words.

    Args:
        recipe: The training recipe.
        word_counts: Word frequencies, which rank the words that a new head can propose.
        heads: The values of `TaggerConfig.head` that this task can continue.
    """

    role, metric = "tagger", "tag_f1"
    architectures = ("bert", "roberta", "xlm-roberta")

    def __init__(self, recipe: Recipe, word_counts: Counter[str], heads: Sequence[str]) -> None:
        initial_model = Model.open(recipe.init) if recipe.init else None
        super().__init__(recipe, initial_model.tagger if initial_model else None)
        self.initial_model = initial_model
        if initial_model:
            self.tagger_config = initial_model.manifest.tagger
            if self.tagger_config.head not in heads:
                raise GecfixError(f"{recipe.init} was made by another `train` command")
        else:
            words = (
                word
                for word, _ in word_counts.most_common()
                if self.tokenizer.unknown not in self.tokenizer.encode_vocabulary_word(word)
                and self.is_vocabulary_word(word)
            )
            vocabulary = " ".join(islice(words, recipe.tagger.vocabulary_size))
            self.tagger_config = TaggerConfig(**self.component_fields, vocabulary=vocabulary)
        recipe.tagger.apply_thresholds(self.tagger_config)
        self.vocabulary = self.tagger_config.vocabulary.split()
        self._vocabulary_ids = {word: index for index, word in enumerate(self.vocabulary)}
        self.width = self.pretrained.config["hidden_size"]

    def is_vocabulary_word(self, word: str) -> bool:
        """Return whether the head may propose `word`."""
        return word.replace("'", "").isalpha() or word in ",.;:?!-'\""

    def get_vocabulary_id(self, word: str) -> int:
        """Return the class of `word`; the last class stands for every other word."""
        return self._vocabulary_ids.get(word.lower(), len(self.vocabulary))

    def count_tokens(self, example: TaggerExample) -> int:
        return sum(map(len, example.token_ids)) + 2

    def collate_examples(self, examples: list[TaggerExample], rng: Random) -> Batch:
        return build_word_inputs([example.token_ids for example in examples], self.tokenizer) | {
            name: pad_rows([example.labels[name] for example in examples], IGNORED)
            for name in examples[0].labels
        }

    def encode_words(self, ids: Tensor, positions: Tensor) -> Tensor:
        """Return one state per position, for the inputs from `build_word_inputs`."""
        states = self.backbone(ids, attention_mask=positions >= 0).last_hidden_state
        return pool_words(states, positions)

    def build_manifest(self, directory: Path) -> Manifest:
        self.tagger_config.sha256 = self.component_config.sha256
        manifest = Manifest(language=self.recipe.language, tagger=self.tagger_config)
        if self.initial_model:
            manifest.inherit_from(self.initial_model.manifest)
        return manifest


class TaggerTask(WordTask):
    """Trains the tagger whose labels become BART's instructions."""

    def __init__(self, recipe: Recipe, word_counts: Counter[str]) -> None:
        super().__init__(recipe, word_counts, ("edit", "plain"))
        if not self.initial_model:
            self.tagger_config.head = recipe.tagger.head
        # The keys are the tensor names in a model directory.
        if self.tagger_config.head == "plain":
            self.tagger_config.vocabulary = ""
            self.head = nn.ModuleDict({"tag": build_classifier(self.width, 4)})
        else:
            head_arguments = self.pretrained, self.tokenizer, self.vocabulary
            self.head = nn.ModuleDict(
                {
                    "tag": build_classifier(self.width, len(Tag), edit_bias=-5.0),
                    "gap": build_classifier(2 * self.width, 2),
                    "replace": VocabularyHead(*head_arguments),
                    # Unscaled, the pretrained head would predict a neighbour of the gap.
                    "insert": VocabularyHead(*head_arguments, logit_scale=0.3),
                }
            )
        self.finish_building()

    def build_examples(self, pairs: Sequence[Pair], rng: Random) -> list[TaggerExample]:
        return [self._label_pair(source, target) for source, target in pairs]

    def _label_pair(self, source: str, target: str) -> TaggerExample:
        words = split_words(source)
        source_tokens, target_tokens = [word.text for word in words], split_word_texts(target)
        token_ids, changes = self.tokenizer.encode_words(words), align(source_tokens, target_tokens)
        if self.tagger_config.head == "plain":
            instruction = build_gold_instruction(len(words), changes)
            return TaggerExample(token_ids, {"tag": list(map(int, instruction))})
        tags, gaps = [IGNORED] + [0] * len(words), [0] * (len(words) + 1)
        replacements, insertions = [IGNORED] * len(tags), [IGNORED] * len(tags)
        source_ids = [len(self.vocabulary)] * len(tags)
        for change in changes:
            for position, tag, word in get_tag_steps(source_tokens, target_tokens, change):
                if tag is None:
                    gaps[position], insertions[position] = 1, self.get_vocabulary_id(word)
                    continue
                tags[position] = int(tag)
                if tag == Tag.REPLACE:
                    replacements[position] = self.get_vocabulary_id(word)
                    source_ids[position] = self.get_vocabulary_id(source_tokens[position - 1])
        labels = {"tag": tags, "gap": gaps, "replace": replacements, "insert": insertions}
        return TaggerExample(token_ids, labels | {"source": source_ids})

    def classify_states(self, states: Tensor) -> tuple[Tensor, Tensor | None]:
        """Return the tag logits for the pooled `states`, and the edit head's gap logits."""
        words, following = states[:, :-1], states[:, 1:]
        gaps = self.head["gap"](torch.cat([words, following], -1)) if "gap" in self.head else None
        return self.head["tag"](words), gaps

    def forward(self, ids: Tensor, positions: Tensor, **labels: Tensor) -> dict[str, Tensor]:
        states = self.encode_words(ids, positions)
        tags, gaps = self.classify_states(states)
        loss, counts = sum_cross_entropy(tags, labels["tag"]), count_changes(tags, labels["tag"])
        if gaps is not None:
            counts += count_changes(gaps, labels["gap"])
            loss = loss + sum_cross_entropy(gaps, labels["gap"])
            loss = loss + _WORD_LOSS_WEIGHT * self._compute_word_loss(states, labels)
        return {"loss": loss / (labels["tag"] != IGNORED).sum(), "counts": counts}

    def _compute_word_loss(self, states: Tensor, labels: Batch) -> Tensor:
        words, following = states[:, :-1], states[:, 1:]
        is_replaced, is_inserted = labels["replace"] != IGNORED, labels["insert"] != IGNORED
        # A word is never its own replacement, though the pretrained head would rank it first.
        classes = torch.arange(len(self.vocabulary) + 1, device=states.device)
        is_source = (classes == labels["source"][is_replaced, None]) & (classes < classes[-1])
        replacements = self.head["replace"](words[is_replaced]).masked_fill(is_source, -1e4)
        insertions = self.head["insert"]((words[is_inserted] + following[is_inserted]) / 2)
        return sum_cross_entropy(replacements, labels["replace"][is_replaced]) + sum_cross_entropy(
            insertions, labels["insert"][is_inserted]
        )
