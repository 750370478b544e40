"""The `m2` format: a block for each sentence, or for each line of `lines` and `tokens`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from gecfix.edits.character_edits import classify_chinese_edit
from gecfix.edits.detokenize import tokenize
from gecfix.edits.edit import Edit, apply_edits
from gecfix.edits.m2 import M2Edit, format_m2
from gecfix.edits.words import HAN_CHARACTER
from gecfix.finding import Finding, Report
from gecfix.markup.readers import read_prose
from gecfix.markup.sentences import split_sentences
from gecfix.reports.writer import Writer, escape_unprintable


class M2Writer(Writer):
    """Writes English as ERRANT reads it, and Chinese as ChERRANT does."""

    def write(self, report: Report) -> None:
        starts = [finding.start for finding in report.findings]
        for start, end in _find_block_spans(report):
            findings = report.findings[bisect_left(starts, start) : bisect_right(starts, end)]
            findings = [finding for finding in findings if finding.has_correction]
            text = report.text[start:end]
            tokens = self._tokenize(text, report.syntax)
            edits = self._build_edits(text, tokens, findings, start, report.syntax)
            self.stream.write(format_m2(list(map(escape_unprintable, tokens)), edits))

    def _tokenize(self, text: str, syntax: str) -> list[str]:
        if syntax == "tokens":
            return text.split()
        if not HAN_CHARACTER.search(text):
            return tokenize(text)
        if self.settings.m2_unit == "character":
            return re.findall(r"\S", text)
        from gecfix.languages.zh.segmentation import split_words

        return split_words(text)

    def _build_edits(
        self, text: str, tokens: list[str], findings: Sequence[Finding], offset: int, syntax: str
    ) -> list[M2Edit]:
        """Convert `findings` to token edits. `text` starts at source offset `offset`."""
        is_chinese = bool(HAN_CHARACTER.search(text))
        spans, position = [], 0
        for token in tokens:
            position = text.index(token, position) + len(token)
            spans.append((position - len(token), position))
        starts, ends = [start for start, _ in spans], [end for _, end in spans]
        # Findings inside one token are merged into one edit.
        groups: list[tuple[int, int, list[Finding]]] = []
        for finding in findings:
            first, last = (
                bisect_right(ends, finding.start - offset),
                bisect_left(starts, finding.end - offset),
            )
            if groups and first < groups[-1][1]:
                groups[-1] = groups[-1][0], max(last, groups[-1][1]), [*groups[-1][2], finding]
            else:
                groups.append((first, max(first, last), [finding]))
        edits = []
        for first, last, members in groups:
            span_start = min([members[0].start - offset, *starts[first:last]])
            span_end = max([members[-1].end - offset, *ends[first:last]])
            shift = offset + span_start
            corrected_text = apply_edits(
                text[span_start:span_end],
                (Edit(f.start - shift, f.end - shift, f.replacement) for f in members),
            )
            correction, kind = self._tokenize(corrected_text, syntax), members[0].rule
            if is_chinese:
                kind = classify_chinese_edit("".join(tokens[first:last]), "".join(correction))
            # ERRANT compares the field literally, and writes a deletion as an empty one.
            field = escape_unprintable(" ".join(correction)) or ("-NONE-" if is_chinese else "")
            edits.append(M2Edit(first, last, kind, field))
        return edits


def _find_block_spans(report: Report) -> Iterator[tuple[int, int]]:
    if report.syntax in ("lines", "tokens"):
        starts = report.lines.starts
        yield from map(
            report.lines.get_line_span, range(1, len(starts) + (starts[-1] < len(report.text)))
        )
        return
    for block in read_prose(report.text, report.syntax, report.text_macros).blocks:
        for sentence in split_sentences(block):
            yield sentence.mapped_text.starts[0], sentence.mapped_text.ends[-1]
