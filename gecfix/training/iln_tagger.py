"""The Chinese tagger: residual features and ILN pick a tag, and the MLM head its character."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

from gecfix.edits.character_tags import (
    MAX_TAG_STEPS,
    CharacterOperation,
    build_complex_tags,
    generate_augmented_sources,
    get_first_steps,
)
from gecfix.edits.words import HAN_CHARACTER, split_word_texts
from gecfix.languages import LANGUAGES
from gecfix.models.residual import MAX_CHANGE_LOG_ODDS, build_residual_features
from gecfix.training.corpus import Pair, read_pairs
from gecfix.training.heads import (
    VocabularyHead,
    build_classifier,
    count_changes,
    pool_words,
    sum_cross_entropy,
)
from gecfix.training.iln import Iln
from gecfix.training.recipe import Recipe
from gecfix.training.similarity import SimilarityBonus, build_similarity_table
from gecfix.training.tagger import TaggerExample, WordTask
from gecfix.training.task import IGNORED, Batch

_HIDDEN_SIZE = 256
_LABELLED_PER_TARGET = 24  # labelled sentences in a batch for each target-domain sentence
_MAX_TARGET_SENTENCES = 20_000  # per file
_TARGET_LOSS_WEIGHT = 0.5
_CHARACTER_LOSS_WEIGHT = 0.5


class IlnTask(WordTask):
    """Trains the multi-round tagger. `word_counts` ranks the characters that it can propose."""

    def __init__(self, recipe: Recipe, word_counts: Counter[str]) -> None:
        super().__init__(recipe, word_counts, ("iln",))
        config, options = self.tagger_config, recipe.iln
        if not self.initial_model:
            config.head, config.residual = "iln", options.residual
            config.iln_threshold = options.threshold if options.normalization else None
        config.rounds = options.rounds
        if config.residual.startswith("D"):
            self.frozen = self.load_backbone(tuned=False)
        head_arguments = self.pretrained, self.tokenizer, self.vocabulary
        feature_size = self.width * (2 if config.residual.endswith("C") else 1)
        threshold = config.iln_threshold
        # The keys are the tensor names in a model directory.
        self.head = nn.ModuleDict(
            {
                "hidden": nn.Linear(feature_size, _HIDDEN_SIZE),
                "norm": nn.LayerNorm(_HIDDEN_SIZE)
                if threshold is None
                else Iln(_HIDDEN_SIZE, threshold),
                "tag": build_classifier(_HIDDEN_SIZE, len(CharacterOperation), edit_bias=-4.5),
                "replace": VocabularyHead(*head_arguments),
                "insert": VocabularyHead(*head_arguments, logit_scale=0.3),
                "likeness": SimilarityBonus(self._load_similarity_table()),
            }
        )
        self.head.get_parameter("tag.bias").data[CharacterOperation.S] = 0
        if (
            "head.norm.exchanged" in self.saved_weights
        ):  # format 1 stores one value for all channels
            exchanged = self.saved_weights["head.norm.exchanged"]
            self.saved_weights["head.norm.exchanged"] = exchanged.expand(_HIDDEN_SIZE)
        self.target_sentences = list(self._read_target_sentences()) if threshold is not None else []
        self.finish_building()

    def _load_similarity_table(self) -> Tensor:
        """A continued model keeps its table, unless the recipe has its own `confusions`."""
        pairs, kinds = (
            self.saved_weights.pop(f"head.likeness.{name}", None)
            for name in ("pairs", "pair_kinds")
        )
        confusions = self.recipe.confusions
        if confusions or pairs is None or kinds is None:
            directory = self.recipe.resolve_path(confusions) if confusions else None
            return build_similarity_table(self.vocabulary, directory)
        size = len(self.vocabulary) + 1
        return torch.zeros(size, size, dtype=torch.uint8).index_put_(tuple(pairs.long().T), kinds)

    def _read_target_sentences(self) -> Iterator[str]:
        for name in self.recipe.iln.target_text:
            pairs = read_pairs(self.recipe.resolve_path(name), self.recipe.language, clean=True)
            yield from (sentence for sentence, _ in islice(pairs, _MAX_TARGET_SENTENCES))

    def is_vocabulary_word(self, word: str) -> bool:
        return bool(HAN_CHARACTER.fullmatch(word)) or word in "，。、？！：；"

    def build_examples(self, pairs: Sequence[Pair], rng: Random) -> list[TaggerExample]:
        examples = []
        for pair in pairs:
            source, target = map(split_word_texts, pair)
            tags = build_complex_tags(source, target)
            if max(map(len, tags)) <= MAX_TAG_STEPS:
                augmented = generate_augmented_sources(source, tags, self.recipe.iln.augmentations)
                examples += [
                    self._label_words(words, target, rng) for words in (source, *augmented)
                ]
        return examples

    def _label_words(self, source: list[str], target: list[str], rng: Random) -> TaggerExample:
        steps = get_first_steps(build_complex_tags(source, target))
        other_id, mask_rate = len(self.vocabulary), self.recipe.iln.mask_rate * self.training
        source_ids = [other_id, *map(self.get_vocabulary_id, source)]
        token_ids = list(map(self.tokenizer.encode_word, source))
        tags = [int(step.op) for step in steps]
        # The MLM head is trained on every character, which preserves its language model.
        replacements, insertions = list(source_ids), [IGNORED] * len(steps)
        for position, (operation, character) in enumerate(steps):
            if operation == CharacterOperation.S:
                replacements[position] = self.get_vocabulary_id(character)
            elif operation == CharacterOperation.M:
                insertions[position] = self.get_vocabulary_id(character)
            elif operation == CharacterOperation.R:
                replacements[position] = IGNORED
            elif position and not operation and mask_rate and rng.random() < mask_rate:
                token_ids[position - 1] = (self.tokenizer.mask,)
                source_ids[position], tags[position] = other_id, IGNORED
        labels = {"tag": tags, "source": source_ids, "replace": replacements, "insert": insertions}
        return TaggerExample(token_ids, labels)

    def collate_examples(self, examples: list[TaggerExample], rng: Random) -> Batch:
        """Append unlabelled target-domain sentences, so that one encoder pass covers both."""
        if not (self.training and self.target_sentences):
            return super().collate_examples(examples, rng)
        max_words = len(examples[-1].token_ids)
        targets = []
        for line in rng.choices(self.target_sentences, k=1 + len(examples) // _LABELLED_PER_TARGET):
            words = split_word_texts(LANGUAGES[self.recipe.language].normalize_for_model(line))
            ignored = [IGNORED] * (len(words[:max_words]) + 1)
            labels = dict.fromkeys(examples[0].labels, ignored)
            labels["source"] = [
                len(self.vocabulary),
                *map(self.get_vocabulary_id, words[:max_words]),
            ]
            targets.append(
                TaggerExample(list(map(self.tokenizer.encode_word, words[:max_words])), labels)
            )
        batch = super().collate_examples([*examples, *targets], rng)
        is_target_row = torch.arange(len(batch["source"]))[:, None] >= len(examples)
        return batch | {"is_target": is_target_row & (batch["source"] != IGNORED)}

    def compute_features(self, states: Tensor, batch: Batch) -> Tensor:
        """Return the input of the normalization layer, from the pooled encoder `states`."""
        variant, positions = self.tagger_config.residual, batch["positions"]
        if variant.startswith("D"):
            frozen = self.frozen(batch["ids"], attention_mask=positions >= 0).last_hidden_state
            reference = pool_words(frozen, positions)[:, :-1]
        else:
            rows = functional.pad(self.head.get_buffer("replace.rows"), (0, 0, 0, 1))
            reference = rows[batch["source"].clamp_min(0)]
        features = torch.cat(build_residual_features(variant, states[:, :-1], reference), -1)
        hidden: Tensor = self.head["hidden"](features)
        return hidden.float()

    def compute_character_logits(self, states: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return each position's character logits, and the log odds of another character."""
        source_ids = batch["source"].clamp_min(0)
        logits = self.head["replace"](states[:, :-1]) + self.head["likeness"](source_ids)
        kept = logits.gather(-1, source_ids[..., None])[..., 0]
        changed = logits.scatter(-1, source_ids[..., None], -1e4).logsumexp(-1)
        return logits, (changed - kept).clamp(-MAX_CHANGE_LOG_ODDS, MAX_CHANGE_LOG_ODDS)

    def compute_tag_logits(self, normalized: Tensor, change_log_odds: Tensor) -> Tensor:
        """Classify the `normalized` features, and add `change_log_odds` to the score of S."""
        operations = torch.arange(len(CharacterOperation), device=normalized.device)
        logits: Tensor = self.head["tag"](functional.gelu(normalized)).float()
        return logits + change_log_odds[..., None] * (operations == CharacterOperation.S)

    def forward(self, **batch: Tensor) -> dict[str, Tensor]:
        states = self.encode_words(batch["ids"], batch["positions"])
        characters, log_odds = self.compute_character_logits(states, batch)
        features, norm = self.compute_features(states, batch), self.head["norm"]
        is_labelled, is_insertion = batch["tag"] != IGNORED, batch["insert"] != IGNORED
        loss = features.new_zeros(())
        if isinstance(norm, Iln) and "is_target" in batch:
            is_target = batch["is_target"]
            normalized, target = norm.exchange_channels(features[is_labelled], features[is_target])
            # Target text has no labels. Its branch learns to predict as the source branch does;
            # with no loss at all, the sparsity penalty would zero every target scale.
            with torch.no_grad():
                labels = self.compute_tag_logits(norm(features[is_target]), log_odds[is_target])
            logits = self.compute_tag_logits(target, log_odds[is_target].detach())
            loss = _TARGET_LOSS_WEIGHT * functional.cross_entropy(logits, labels.softmax(-1))
        else:
            normalized = norm(features[is_labelled])
        if isinstance(norm, Iln) and self.training:
            loss = loss + self.recipe.iln.sparsity * norm.compute_penalty()  # equation 11
        tags = self.compute_tag_logits(normalized, log_odds[is_labelled])
        gap_states = (states[:, :-1][is_insertion] + states[:, 1:][is_insertion]) / 2
        character_loss = sum_cross_entropy(characters, batch["replace"]) + sum_cross_entropy(
            self.head["insert"](gap_states), batch["insert"][is_insertion]
        )
        tag_labels = batch["tag"][is_labelled]
        tag_loss = sum_cross_entropy(tags, tag_labels)
        loss = loss + (tag_loss + _CHARACTER_LOSS_WEIGHT * character_loss) / len(tag_labels)
        return {"loss": loss, "counts": count_changes(tags, tag_labels)}
