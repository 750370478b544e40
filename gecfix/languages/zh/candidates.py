"""Chinese candidates: the multi-round tagger's output, aligned with the source."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from gecfix.edits.alignment import Change, build_span_edit, find_distant_moves
from gecfix.edits.candidate import Candidate
from gecfix.edits.character_tags import align_characters
from gecfix.edits.edit import Edit
from gecfix.edits.words import HAN_CHARACTER, Word, split_words
from gecfix.inference.multi_round import DecodingState, MultiRoundTagger
from gecfix.languages.error_features import ErrorProfile, set_error_features
from gecfix.languages.zh.scripts import simplify_character

# The training text has no Traditional characters, so the tagger cannot score them. They get the
# features of a moderately likely substitution, because scripts may be mixed on purpose.
_TRADITIONAL_PROBABILITY = 0.6


class MultiRoundEngine:
    """Proposes the candidates of `tagger`, and Simplified forms of Traditional characters."""

    def __init__(self, tagger: MultiRoundTagger) -> None:
        self.tagger = tagger

    def __call__(self, sentences: Sequence[str]) -> list[list[Candidate]]:
        words = list(map(split_words, sentences))
        states = self.tagger.decode_sentences([[word.text for word in row] for row in words])
        return list(map(self._build_candidates, sentences, words, states))

    def _build_candidates(
        self, sentence: str, words: list[Word], state: DecodingState
    ) -> list[Candidate]:
        traditional = list(_propose_simplified_forms(sentence))
        source = [word.text for word in words]
        changes = align_characters(source, state.tokens)
        groups: list[Sequence[Change]] = []
        for move in find_distant_moves(source, state.tokens, changes):
            if all(change in changes for change in move):
                groups.append(move)
                changes = [change for change in changes if change not in move]
        groups += [[change] for change in changes]
        candidates = (self._build_candidate(sentence, words, state, group) for group in groups)
        return traditional + [c for c in candidates if not any(map(c.overlaps, traditional))]

    def _build_candidate(
        self, sentence: str, words: list[Word], state: DecodingState, changes: Sequence[Change]
    ) -> Candidate:
        candidate, steps = Candidate([], is_joint=True), []
        for start, end, target_start, target_end in changes:
            edit = build_span_edit(words, start, end, state.tokens[target_start:target_end])
            is_similar = self.tagger.are_similar(sentence[edit.start : edit.end], edit.replacement)
            candidate.edits.append(replace(edit, is_similar=is_similar))
            # Among repeated characters, the alignment may choose a neighbour of the tagged one.
            distances = [
                max(start + (start < end) - origin, origin - end, 0)
                for origin, _ in state.applied_steps
            ]
            nearest = min(distances)
            steps += [s for s, far in zip(state.applied_steps, distances) if far == nearest]
        origins, probabilities = zip(*steps, strict=True)
        candidate.set_probabilities(step=fmean(probabilities), weakest_step=min(probabilities))
        set_error_features(
            candidate,
            ErrorProfile(state.source_errors, min(origins), max(origins)),
            ErrorProfile(state.output_errors, changes[0].target_start, changes[-1].target_end + 1),
        )
        return candidate


def _propose_simplified_forms(sentence: str) -> Iterator[Candidate]:
    for match in HAN_CHARACTER.finditer(sentence):
        if (simplified := simplify_character(match[0])) != match[0]:
            candidate = Candidate([Edit(*match.span(), simplified, is_similar=True)], is_joint=True)
            names = "step", "weakest_step", "error"
            candidate.set_probabilities(**dict.fromkeys(names, _TRADITIONAL_PROBABILITY))
            candidate.features["error_reduction"] = _TRADITIONAL_PROBABILITY
            yield candidate
