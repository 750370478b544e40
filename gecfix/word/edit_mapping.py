"""Map an edit of a paragraph's text to edits of its `w:t` elements."""

import re

from rapidfuzz.distance import Levenshtein

from gecfix.edits.edit import Edit
from gecfix.edits.words import HAN, PLACEHOLDER
from gecfix.word.paragraph import Paragraph, Segment
from gecfix.word.xml_tree import Element

type ElementEdit = tuple[Element, Edit]  # with offsets in the visible text of the `w:t`

_UNWRITABLE_CHARACTER = re.compile(f"[\x00-\x1f\ud800-\udfff\ufffe\uffff{PLACEHOLDER}]")
_WORD_JUNCTION = re.compile(rf"(?:[^\W{HAN}]|['’]){{2}}")


def map_edit_to_elements(paragraph: Paragraph, edit: Edit) -> list[ElementEdit] | None:
    """Return the edits that apply `edit` to `paragraph`, or None if that would damage it.

    A word in uniform formatting is replaced whole, which is easier to review. In mixed formatting,
    only the characters that differ are replaced, so that the others keep theirs.
    """
    if _UNWRITABLE_CHARACTER.search(edit.replacement) or edit.end > len(paragraph.text):
        return None
    if edit.start == edit.end:
        return _map_insertion(paragraph, edit)
    segments = paragraph.find_segments(edit.start, edit.end)
    edits = [edit]
    if len({(s.container, _get_run_properties(paragraph, s)) for s in segments}) > 1:
        edits = _split_edit(paragraph.text, edit)
    results: list[ElementEdit] = []
    for part in edits:
        map_part = _map_insertion if part.start == part.end else _map_replacement
        if (mapped := map_part(paragraph, part)) is None:
            return None
        results += mapped
    return results


def _split_edit(text: str, edit: Edit) -> list[Edit]:
    return [
        Edit(
            edit.start + opcode.src_start,
            edit.start + opcode.src_end,
            edit.replacement[opcode.dest_start : opcode.dest_end],
        )
        for opcode in Levenshtein.opcodes(text[edit.start : edit.end], edit.replacement)
        if opcode.tag != "equal"
    ]


def _map_replacement(paragraph: Paragraph, edit: Edit) -> list[ElementEdit] | None:
    segments = paragraph.find_segments(edit.start, edit.end)
    results = []
    for segment in segments:
        if not segment.element:
            return None
        replacement = edit.replacement if segment is segments[-1] else ""
        if segment.container and not (
            edit.replacement and segment.container is segments[-1].container
        ):
            start, end = paragraph.container_spans[segment.container]
            if edit.start <= start and end <= edit.end:  # a link without text is invisible
                return None
        start, end = max(edit.start, segment.start), min(edit.end, segment.end)
        results.append(
            (segment.element, Edit(start - segment.start, end - segment.start, replacement))
        )
    return results


def _map_insertion(paragraph: Paragraph, edit: Edit) -> list[ElementEdit] | None:
    """Insert into the word that `edit` extends, or else into the neighbour with less formatting."""
    offset, text = edit.start, paragraph.text

    def rank_segment(segment: Segment) -> tuple[bool, bool, int]:
        if segment.start < offset:
            junction = text[offset - 1] + edit.replacement[:1]
        else:
            junction = edit.replacement[-1:] + text[offset]
        extends_word = bool(_WORD_JUNCTION.fullmatch(junction))
        properties = _get_run_properties(paragraph, segment)
        return not extends_word, segment.container is not None, len(properties)

    neighbours = [s for s in paragraph.find_segments(offset - 1, offset + 1) if s.element]
    segment = min(neighbours, key=rank_segment, default=None)
    if not (segment and segment.element):
        return None
    offset -= segment.start
    return [(segment.element, Edit(offset, offset, edit.replacement))]


def _get_run_properties(paragraph: Paragraph, segment: Segment) -> bytes:
    run = segment.element and segment.element.parent
    # They are the first child. A search would be quadratic in a run with many line breaks.
    if run and run.children[0].name == "w:rPr":
        return paragraph.part.get_source(run.children[0])
    return b""
