"""Other acceptable corrections of a span, and certain errors that have no acceptable one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gecfix.edits.candidate import Candidate
from gecfix.edits.edit import Edit, apply_edits
from gecfix.edits.words import split_words
from gecfix.pipeline.levels import ScoredCandidate
from gecfix.pipeline.prior import scale_odds


@dataclass(frozen=True)
class AlternativeOptions:
    """Thresholds for alternatives and unfixable findings.

    Attributes:
        max_count: The number of alternatives that a finding may list.
        min_correction_probability: What an alternative needs, given that there is an error.
        min_ratio: The fraction of each of the best candidate's probabilities that it also needs.
        min_unfixable_probability: The error probability, after the document prior, at which a
            span is reported although no candidate passes the level.
    """

    max_count: int = 3
    min_correction_probability: float = 0.25
    min_ratio: float = 0.5
    min_unfixable_probability: float = 0.99


ALTERNATIVE_OPTIONS = AlternativeOptions()


def select_alternatives(
    sentence: str,
    best: ScoredCandidate,
    candidates: Sequence[ScoredCandidate],
    options: AlternativeOptions = ALTERNATIVE_OPTIONS,
) -> list[ScoredCandidate]:
    """Return the single-edit `candidates` of `sentence` that are nearly as acceptable as `best`.

    The result is ordered by correction probability, and may include `best` itself.
    """
    by_output: dict[str, ScoredCandidate] = {}
    for scored in sorted(candidates, key=lambda scored: -scored.score.correction_probability):
        if (
            len(scored.candidate.edits) == 1
            and scored.candidate.overlaps(best.candidate)
            and scored.score.correction_probability >= options.min_correction_probability
            and all(own >= options.min_ratio * top for own, top in zip(scored.score, best.score))
        ):
            by_output.setdefault(apply_edits(sentence, scored.candidate.edits), scored)
    return list(by_output.values())


def select_unfixable(
    candidates: Sequence[ScoredCandidate],
    excluded: Sequence[Candidate],
    odds_factor: float,
    options: AlternativeOptions = ALTERNATIVE_OPTIONS,
) -> Iterator[tuple[ScoredCandidate, float]]:
    """Yield the best candidate and the error probability of each span that is certainly wrong.

    Args:
        candidates: A sentence's candidates, none of which passes the level.
        excluded: Its candidates that a filter or the rule selection rejected. The user's policy
            covers their spans, so these are not reported.
        odds_factor: The document prior.
        options: The thresholds.
    """
    covered = list(excluded)
    for scored in sorted(candidates, key=lambda scored: -scored.score.correction_probability):
        probability = scale_odds(scored.score.error_probability, odds_factor)
        candidate = scored.candidate
        if probability >= options.min_unfixable_probability and not any(
            candidate.start <= other.end and other.start <= candidate.end for other in covered
        ):
            covered.append(candidate)
            yield scored, probability


def build_marker_edit(sentence: str, edit: Edit) -> Edit:
    """Return an edit that changes nothing, over the words of `sentence` at `edit`."""
    words = split_words(sentence)
    marked = [word for word in words if word.start < edit.end and edit.start < word.end]
    marked = marked or [next((word for word in words if word.start >= edit.start), words[-1])]
    start, end = marked[0].start, marked[-1].end
    return Edit(start, end, sentence[start:end])
