"""Present gold sentences to a checker as users would. The document prior makes these differ."""

from collections.abc import Sequence
from itertools import batched, cycle, islice

from gecfix.checker import Checker, CheckJob
from gecfix.errors import GecfixError
from gecfix.evaluation.gold import GoldData
from gecfix.pipeline.realignment import apply_realigned
from gecfix.settings import Syntax

_SPARSE_BLOCK_SENTENCES = 40  # one of them is a gold sentence
_SPARSE_DOCUMENT_SENTENCES = 120


def correct_documents(
    checker: Checker, sentences: Sequence[str], document_size: int, syntax: Syntax
) -> list[str]:
    """Correct `sentences` as documents of `document_size` one-sentence paragraphs in `syntax`."""
    separator = "\n" if syntax in ("lines", "tokens") else "\n\n"
    jobs = (
        CheckJob("<gold>", separator.join(document), syntax, checker.settings)
        for document in batched(sentences, document_size, strict=False)
    )
    outputs = []
    for report in checker.run(jobs):
        if isinstance(report, GecfixError):
            raise report
        outputs += apply_realigned(report.text, report.syntax, report.fixes).split(separator)
    return outputs


def embed_in_clean_text(gold: GoldData, clean_sentences: Sequence[str]) -> GoldData:
    """Put each sentence of `gold` in the middle of a block of reused `clean_sentences`."""
    clean = cycle(clean_sentences)
    rows: list[tuple[str, list[str]]] = []
    for row in zip(gold.sources, gold.references, strict=True):
        block = [(sentence, [sentence]) for sentence in islice(clean, _SPARSE_BLOCK_SENTENCES - 1)]
        block.insert(_SPARSE_BLOCK_SENTENCES // 2, row)
        rows += block
    return GoldData(gold.language, "markdown", [r[0] for r in rows], [r[1] for r in rows], None)


def correct_gold(checker: Checker, gold: GoldData, mode: str) -> list[str]:
    """Return the corrected sources of `gold`, in the document size of the `evaluate` `mode`."""
    if mode == "single":
        syntax: Syntax = "tokens" if gold.syntax == "tokens" else "text"
        return correct_documents(checker, gold.sources, 1, syntax)
    size = _SPARSE_DOCUMENT_SENTENCES if mode == "sparse" else len(gold.sources)
    return correct_documents(checker, gold.sources, size, gold.syntax)
