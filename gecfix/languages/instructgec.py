"""InstructGEC in any language: the tagger flags sentences, and BART corrects them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np

from gecfix.edits.alignment import (
    Change,
    build_span_edit,
    convert_change_to_edit,
    find_distant_moves,
    merge_adjacent_changes,
)
from gecfix.edits.candidate import Candidate
from gecfix.edits.edit import Edit, apply_edits, iterate_output_spans
from gecfix.edits.instructions import InstructionTag
from gecfix.edits.tags import Tag, TagStep, get_tag_steps
from gecfix.edits.words import Word, split_word_texts, split_words
from gecfix.errors import GecfixError
from gecfix.inference.bart import Bart, Rewrite
from gecfix.inference.runtime import Runtime
from gecfix.inference.tagger import Tagger
from gecfix.inference.tagging import Tagging
from gecfix.languages.base import Language
from gecfix.languages.error_features import ErrorProfile, set_error_features
from gecfix.models.manifest import Model


@dataclass(frozen=True)
class CandidateOptions:
    """Limits on the candidates of one sentence.

    Attributes:
        max_group_gap: BART's changes with at most this many words between them are also proposed
            as one candidate.
        min_verification_gap: Candidates are verified in the same tagger pass if at least this
            many words separate them.
        max_verification_passes: The weakest candidates that need more passes are dropped.
    """

    max_group_gap: int = 2
    min_verification_gap: int = 3
    max_verification_passes: int = 3


@dataclass
class FlaggedSentence:
    """A sentence that the tagger flagged, with both models' outputs."""

    text: str
    words: list[Word]
    tagging: Tagging
    rewrite: Rewrite | None = None


class InstructGecEngine:
    """Proposes BART's changes as candidates, and has the tagger verify each result."""

    def __init__(
        self,
        model: Model,
        runtime: Runtime,
        language: Language,
        options: CandidateOptions = CandidateOptions(),
    ) -> None:
        if not model.corrector:
            raise GecfixError(
                f"{model.directory} has only a tagger; run `gecfix train instructgec` with it"
            )
        self.corrector, self.runtime = model.corrector, runtime
        self.language, self.options = language, options
        self.tagger = Tagger(model, runtime)

    @cached_property
    def bart(self) -> Bart:
        return Bart(self.corrector, self.runtime)

    def __call__(self, sentences: Sequence[str]) -> list[list[Candidate]]:
        flagged = self.run_models(sentences)
        passes = [
            (index, group)
            for index, sentence in flagged.items()
            for group in self._plan_verification(sentence, self.build_candidates(sentence))
        ]
        self._verify_candidates([(flagged[index], group) for index, group in passes])
        results: list[list[Candidate]] = [[] for _ in sentences]
        for index, group in passes:
            results[index] += group
        return results

    def run_models(self, sentences: Sequence[str]) -> dict[int, FlaggedSentence]:
        """Tag `sentences`, and rewrite the flagged ones. The keys are indexes of `sentences`."""
        words = list(map(split_words, sentences))
        flagged, prompts = {}, []
        for index, tagging in enumerate(self.tagger.tag_sentences(words)):
            if any(instruction := self.build_instruction(words[index], tagging)):
                flagged[index] = FlaggedSentence(sentences[index], words[index], tagging)
                prompts.append((words[index], instruction))
        rewrites = self.bart.rewrite_sentences(prompts) if prompts else []
        for sentence, rewrite in zip(flagged.values(), rewrites, strict=True):
            sentence.rewrite = rewrite
        return flagged

    def build_instruction(self, words: list[Word], tagging: Tagging) -> list[InstructionTag]:
        """Return BART's instruction for `words`. If it has no flag, BART does not run."""
        return tagging.build_instruction(self.tagger.config.flag_threshold)

    def propose_extra_candidates(self, sentence: FlaggedSentence) -> Iterable[Candidate]:
        """Return the candidates of a language's other sources, such as word lists."""
        return ()

    def complete_candidate(self, sentence: FlaggedSentence, candidate: Candidate) -> None:
        """Add a language's dependent edits and features to `candidate`."""

    def build_candidates(self, sentence: FlaggedSentence) -> list[Candidate]:
        """Merge the sources' candidates for `sentence` by their result, strongest first."""
        changes = []
        if rewrite := sentence.rewrite:
            output_tokens = [word.text for word in rewrite.words]
            changes = self.language.align_tokens(rewrite.source_tokens, output_tokens)
        by_output: dict[str, Candidate] = {}
        for candidate in (
            *self._propose_bart_candidates(sentence, changes),
            *self.propose_extra_candidates(sentence),
        ):
            if not self._set_step_features(sentence, candidate):
                continue
            self.complete_candidate(sentence, candidate)
            merged = by_output.setdefault(apply_edits(sentence.text, candidate.edits), candidate)
            merged.features = candidate.features | merged.features
        for candidate in by_output.values():
            if rewrite and not candidate.is_joint:
                _set_bart_disagreement(sentence.words, rewrite, changes, candidate)
        return sorted(
            by_output.values(),
            key=lambda c: -sum(c.features.get(name, 0) for name in ("step", "bart", "word_list")),
        )

    def _propose_bart_candidates(
        self, sentence: FlaggedSentence, changes: list[Change]
    ) -> Iterator[Candidate]:
        if not (rewrite := sentence.rewrite):
            return
        output_tokens = [word.text for word in rewrite.words]

        def build_edit(change: Change) -> Edit:
            if self.language.word_separator:
                return convert_change_to_edit(
                    sentence.text, sentence.words, rewrite.text, rewrite.words, change
                )
            return build_span_edit(sentence.words, *change[:2], output_tokens[slice(*change[2:])])

        groups: list[Sequence[Change]] = [[change] for change in changes]
        for span in merge_adjacent_changes(changes, self.options.max_group_gap):
            members = [c for c in changes if span.start <= c.start and c.end <= span.end]
            groups += [members] * (len(members) > 1)
        groups += find_distant_moves(rewrite.source_tokens, output_tokens, changes)
        for group in groups:
            candidate = Candidate(list(map(build_edit, merge_adjacent_changes(group))), {}, True)
            candidate.set_probabilities(bart=min(rewrite.score_words(*c[2:]) for c in group))
            yield candidate

    def _set_step_features(self, sentence: FlaggedSentence, candidate: Candidate) -> bool:
        """Add the tagger's probability of `candidate`. Return False if it changes no token."""
        source = [word.text for word in sentence.words]
        target = split_word_texts(apply_edits(sentence.text, candidate.edits))
        probabilities = []
        for change in self.language.align_tokens(source, target):
            # Of two equal spans, the tagger may have marked the other one for deletion.
            length, span = change.end - change.start, source[change.start : change.end]
            shifts = [
                shift
                for shift in (-length, length)
                if source[max(change.start + shift, 0) : change.end + shift] == span
            ]
            for step in get_tag_steps(source, target, change):
                steps = [
                    TagStep(step.position + s, step.tag) for s in shifts if step.tag == Tag.DELETE
                ]
                probabilities.append(
                    sum(self.tagger.score_step(sentence.tagging, s) for s in (step, *steps))
                )
        if probabilities:
            candidate.set_probabilities(step=fmean(probabilities), weakest_step=min(probabilities))
        return bool(probabilities)

    def _plan_verification(
        self, sentence: FlaggedSentence, candidates: list[Candidate]
    ) -> list[list[Candidate]]:
        """Partition `candidates` into groups whose members are too far apart to interact."""
        groups: list[list[Candidate]] = [[] for _ in range(self.options.max_verification_passes)]
        for candidate in candidates:
            for group in groups:
                gaps = (candidate.count_words_between(other, sentence.text) for other in group)
                if all(gap >= self.options.min_verification_gap for gap in gaps):
                    group.append(candidate)
                    break
        return [sorted(group, key=lambda c: c.start) for group in groups if group]

    def _verify_candidates(self, passes: list[tuple[FlaggedSentence, list[Candidate]]]) -> None:
        """Apply each group of candidates, tag the result, and record the errors that remain."""
        edit_lists = [[edit for c in group for edit in c.edits] for _, group in passes]
        outputs = [
            split_words(apply_edits(sentence.text, edits))
            for (sentence, _), edits in zip(passes, edit_lists, strict=True)
        ]
        taggings = self.tagger.tag_sentences(outputs, predict_words=False)
        for (sentence, group), edits, words, tagging in zip(passes, edit_lists, outputs, taggings):
            output_spans = iterate_output_spans(edits)
            for candidate in group:
                spans = [next(output_spans) for _ in candidate.edits]
                set_error_features(
                    candidate,
                    _build_profile(
                        sentence.words, sentence.tagging, candidate.start, candidate.end
                    ),
                    _build_profile(words, tagging, spans[0][0], spans[-1][1]),
                )


def _find_word_range(words: Sequence[Word], start: int, end: int) -> tuple[int, int]:
    """Return the slice of `words` that the characters from `start` to `end` overlap."""
    first = bisect_right(words, start, key=lambda word: word.end)
    return first, max(first, bisect_left(words, end, key=lambda word: word.start))


def _build_profile(words: Sequence[Word], tagging: Tagging, start: int, end: int) -> ErrorProfile:
    """A position's error is a change of its word, or an insertion after it."""
    first, last = _find_word_range(words, start, end)
    probabilities = np.maximum(tagging.changes, tagging.gaps).tolist()
    return ErrorProfile(probabilities, min(first + 1, last), last)


def _set_bart_disagreement(
    words: Sequence[Word], rewrite: Rewrite, changes: Sequence[Change], candidate: Candidate
) -> None:
    """Record the probability of what BART wrote where it did not choose `candidate`."""
    first, last = _find_word_range(words, candidate.start, candidate.end)
    earlier = [change for change in changes if change.start < first >= change.end]
    shift = earlier[-1].target_end - earlier[-1].end if earlier else 0
    probability = rewrite.score_words(*(min(i + shift, len(rewrite.words)) for i in (first, last)))
    is_changed = any(change.start <= last and first <= change.end for change in changes)
    candidate.set_probabilities(**{"bart_other" if is_changed else "bart_kept": probability})
