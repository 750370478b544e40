"""InstructGEC's detection stage: which words to change, and the tagger's own corrections."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from gecfix.edits.subwords import SubwordTokenizer, TokenIds
from gecfix.edits.tags import Tag, TagStep
from gecfix.edits.words import Word
from gecfix.inference.encoder import BATCH_TOKENS, Head, WordEncoder, count_tokens, softmax
from gecfix.inference.runtime import Runtime
from gecfix.inference.tagging import OTHER_WORD, Tagging
from gecfix.models.backbone import Array
from gecfix.models.manifest import Model
from gecfix.models.store import ensure_installed

_MIN_PREDICTION_PROBABILITY = 0.03  # words are predicted only where a change is this likely
_PREDICTED_WORD_COUNT = 8


class Tagger:
    """The tagger of `model`, loaded on `runtime`."""

    def __init__(self, model: Model, runtime: Runtime) -> None:
        directory = ensure_installed(model.tagger)
        self.config, self.runtime = model.manifest.tagger, runtime
        self.tokenizer, self.head = SubwordTokenizer(directory / "tokenizer.json"), Head(directory)
        self.encoder = WordEncoder(directory / "tuned", self.tokenizer, runtime)
        self.vocabulary = [*self.config.vocabulary.split(), OTHER_WORD]
        self.vocabulary_ids = {word: index for index, word in enumerate(self.vocabulary)}

    def tag_sentences(
        self, sentences: Sequence[Sequence[Word]], predict_words: bool = True
    ) -> list[Tagging]:
        """Tag `sentences`. Without `predict_words`, replacements and insertions stay empty."""
        return self.runtime.map_batches(
            partial(self._tag_batch, predict_words=predict_words),
            [(words, self.tokenizer.encode_words(words)) for words in sentences],
            lambda item: count_tokens(item[1]),
            BATCH_TOKENS,
        )

    def score_step(self, tagging: Tagging, step: TagStep) -> float:
        """Return the probability of `step` in `tagging`. The plain head predicts no words."""
        position, tag, word = step
        if self.config.head == "plain" and tag not in (None, Tag.DELETE):
            tag = Tag.REPLACE
        probability = float(tagging.gaps[position] if tag is None else tagging.tags[position, tag])
        if self.config.head == "plain" or tag not in (None, Tag.REPLACE):
            return probability
        words = (tagging.insertions if tag is None else tagging.replacements).get(position, {})
        return probability * words.get(word if word in self.vocabulary_ids else OTHER_WORD, 0.0)

    def _tag_batch(
        self, batch: list[tuple[Sequence[Word], list[TokenIds]]], predict_words: bool
    ) -> list[Tagging]:
        states = self.encoder.encode_sentences([token_ids for _, token_ids in batch])
        taggings = list(map(self._classify_states, states))
        if predict_words and self.config.head == "edit":
            for name in ("replace", "insert"):
                self._predict_words(name, [words for words, _ in batch], states, taggings)
        return taggings

    def _classify_states(self, states: Array) -> Tagging:
        tags, gaps = softmax(self.head.apply_linear("tag", states[:-1])), None
        if self.config.head == "edit":
            gaps = softmax(self.head.apply_linear("gap", np.hstack([states[:-1], states[1:]])))
        return Tagging.from_probabilities(tags, gaps)

    def _predict_words(
        self,
        name: str,
        sentences: list[Sequence[Word]],
        states: list[Array],
        taggings: list[Tagging],
    ) -> None:
        is_insertion = name == "insert"
        targets = [
            (index, int(position))
            for index, tagging in enumerate(taggings)
            for position in np.flatnonzero(
                (tagging.gaps if is_insertion else tagging.tags[:, Tag.REPLACE])
                >= _MIN_PREDICTION_PROBABILITY
            )
        ]
        if not targets:
            return
        width = 2 if is_insertion else 1  # a gap lies between two positions
        inputs = np.stack([states[index][at : at + width].mean(0) for index, at in targets])
        for (index, position), logits in zip(targets, self.head.score_vocabulary(name, inputs)):
            predictions = taggings[index].insertions
            if not is_insertion:
                predictions = taggings[index].replacements
                source_id = self.vocabulary_ids.get(sentences[index][position - 1].text.lower())
                if source_id is not None:
                    logits[source_id] = -1e4
            probabilities = softmax(logits)
            best_ids = np.argsort(-probabilities)[:_PREDICTED_WORD_COUNT]
            predictions[position] = {self.vocabulary[i]: float(probabilities[i]) for i in best_ids}
