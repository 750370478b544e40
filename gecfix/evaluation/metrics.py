"""Score corrected sentences against gold data."""

from collections.abc import Hashable, Iterable, Sequence

from gecfix.edits.alignment import align, convert_change_to_edit
from gecfix.edits.character_edits import extract_character_edits
from gecfix.edits.m2 import M2Edit, M2Sentence
from gecfix.edits.words import split_words
from gecfix.errors import GecfixError
from gecfix.evaluation.counts import CorpusScorer, TypedEdits
from gecfix.evaluation.gold import GoldData
from gecfix.evaluation.maxmatch import find_best_edits
from gecfix.languages import LANGUAGES
from gecfix.languages.rule_classifier import classify_edit


def _index_edit_types(edits: Iterable[M2Edit]) -> TypedEdits:
    typed: dict[Hashable, list[str]] = {}
    for edit in edits:
        typed.setdefault((edit.start, edit.end, edit.correction), []).append(edit.kind)
    return typed


def extract_aligned_edits(source: str, target: str, language: str) -> TypedEdits:
    """Return the typed edits from `source` to `target`, by word or Chinese character."""
    if not LANGUAGES[language].word_separator:
        return _index_edit_types(extract_character_edits(source, target))
    words, new_words = split_words(source), split_words(target)
    source_tokens, target_tokens = ([word.text for word in side] for side in (words, new_words))
    return {
        (change.start, change.end, tuple(target_tokens[change.target_start : change.target_end])): [
            classify_edit(
                source,
                convert_change_to_edit(source, words, target, new_words, change),
                LANGUAGES[language],
            )
        ]
        for change in align(source_tokens, target_tokens)
    }


def score_m2(predicted: Sequence[Iterable[M2Edit]], gold: Sequence[M2Sentence]) -> CorpusScorer:
    """Score each sentence's `predicted` M2 edits against `gold`."""
    scorer = CorpusScorer()
    for edits, sentence in zip(predicted, gold, strict=True):
        if sentence.annotated:
            scorer.add(
                [
                    (_index_edit_types(edits), _index_edit_types(reference))
                    for reference in sentence.references
                ]
            )
    return scorer


def score_outputs(metric: str, gold: GoldData, outputs: Sequence[str]) -> CorpusScorer:
    """Score the corrected sentences `outputs` against `gold` with `metric`."""
    scorer = CorpusScorer()
    if metric == "aligned":
        for source, references, output in zip(gold.sources, gold.references, outputs, strict=True):
            predicted = extract_aligned_edits(source, output, gold.language)
            scorer.add(
                [
                    (predicted, extract_aligned_edits(source, target, gold.language))
                    for target in references
                ]
            )
        return scorer
    if gold.m2 is None:
        raise GecfixError(f"the {metric} metric needs gold data as M2")
    if metric == "character":
        pairs = zip(gold.sources, outputs, strict=True)
        return score_m2(
            [extract_character_edits(source, "".join(output.split())) for source, output in pairs],
            gold.m2,
        )
    if metric == "errant":
        return score_m2(_extract_errant_edits(gold.sources, outputs), gold.m2)
    for sentence, output in zip(gold.m2, outputs, strict=True):
        scorer.add(
            [
                (
                    find_best_edits(sentence.tokens, output.split(), edits),
                    {edit: [edit.kind] for edit in edits},
                )
                for edits in sentence.references
            ]
        )
    return scorer


def _extract_errant_edits(sources: Sequence[str], outputs: Sequence[str]) -> list[list[M2Edit]]:
    try:
        import errant

        annotator = errant.load("en")
    except (ImportError, OSError) as error:
        raise GecfixError(
            "the errant metric needs gecfix's `errant` extra and `python -m spacy download "
            "en_core_web_sm`"
        ) from error
    return [
        [
            M2Edit(edit.o_start, edit.o_end, edit.type, edit.c_str)
            for edit in (
                annotator.annotate(annotator.parse(source), annotator.parse(output))
                if source != output
                else ()
            )
        ]
        for source, output in zip(sources, outputs, strict=True)
    ]
