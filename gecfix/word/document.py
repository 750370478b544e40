"""A Word file as text with one line for each paragraph, and the file with that text edited."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, count

from gecfix.edits.edit import Edit, apply_edits
from gecfix.edits.words import PLACEHOLDER
from gecfix.errors import GecfixError
from gecfix.files.decoding import check_size
from gecfix.markup.readers.word import format_line
from gecfix.word.archive import Archive
from gecfix.word.edit_mapping import map_edit_to_elements
from gecfix.word.extraction import extract_paragraphs
from gecfix.word.paragraph import Paragraph
from gecfix.word.revisions import PartWriter
from gecfix.word.styles import StyleSheet
from gecfix.word.xml_tree import Element, XmlPart, is_enabled

# Relationship types, in the order in which their paragraphs are numbered after the body's.
_STORY_TYPES = ("footnotes", "endnotes", "header", "footer")


class WordDocument:
    """A parsed Word file.

    Args:
        data: The bytes of the file.

    Attributes:
        paragraphs: The paragraphs that have text.
        text: A line for each of `paragraphs`, in the syntax "word".

    Raises:
        GecfixError: The file is damaged, encrypted or too large.
    """

    def __init__(self, data: bytes) -> None:
        self._archive = archive = Archive(data)
        package_targets = archive.read_relationships("")
        main_names = package_targets.get("officeDocument")
        main_part = archive.read_part(main_names[0]) if main_names else None
        if not main_part or main_part.root.name != "w:document":
            raise GecfixError("not a Word file, or a damaged one (it has no main document part)")
        self._is_signed = "origin" in package_targets
        targets = archive.read_relationships(main_part.name)
        story_names = dict.fromkeys(name for key in _STORY_TYPES for name in targets.get(key, ()))
        story_names.pop(main_part.name, None)
        stories = [main_part, *map(archive.read_part, story_names)]
        styles, comments, self._settings = (
            archive.read_part(targets[key][0]).root if key in targets else None
            for key in ("styles", "comments", "settings")
        )
        self._roots = [*(part.root for part in stories), *filter(None, (styles, comments))]
        style_sheet, directives = StyleSheet(styles), _read_directives(comments)
        self.paragraphs: list[Paragraph] = []
        lines: list[str] = []
        pending_directives: list[str] = []
        for paragraph in (p for part in stories for p in extract_paragraphs(part, style_sheet)):
            pending_directives += (
                directives.pop(i) for i in paragraph.comment_ids if i in directives
            )
            if paragraph.text.strip():
                self.paragraphs.append(paragraph)
                lines.append(format_line(paragraph.text, paragraph.role, pending_directives))
                pending_directives = []
        self.text = "".join(lines)
        check_size(len(self.text), "has text")
        self._line_starts = [0, *accumulate(map(len, lines))][:-1]

    def can_apply_edit(self, edit: Edit) -> bool:
        """Return whether `edit`, with offsets in `text`, can be written to the file."""
        return map_edit_to_elements(*self._locate_edit(edit)) is not None

    def check_editable(self, track_changes: bool) -> None:
        """Raise `GecfixError` if a signature or protection forbids edits with `track_changes`."""
        if self._is_signed:
            raise GecfixError("not changed, because an edit would invalidate its digital signature")
        protection = self._settings and self._settings.find_child("w:documentProtection")
        if not (protection and is_enabled(protection.attributes.get("w:enforcement", "0"))):
            return
        mode = protection.attributes.get("w:edit", "none")
        if mode == "trackedChanges" and not track_changes:
            raise GecfixError("not changed, because it allows only tracked changes")
        if mode not in ("none", "trackedChanges"):
            raise GecfixError("not changed, because editing is restricted; stop protection in Word")

    def apply_edits(self, edits: Iterable[Edit], track_changes: bool = True) -> bytes:
        """Return the bytes of the edited file.

        Args:
            edits: Non-overlapping edits with offsets in `text`, which `can_apply_edit` accepts.
            track_changes: Whether to write them as tracked changes.

        Raises:
            GecfixError: The file cannot be edited, or the result does not have the expected text.
        """
        self.check_editable(track_changes)
        paragraph_edits: dict[Paragraph, list[Edit]] = defaultdict(list)
        part_edits: dict[XmlPart, dict[Element, list[Edit]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for paragraph, edit in map(
            self._locate_edit, sorted(edits, key=lambda e: (e.start, e.end))
        ):
            paragraph_edits[paragraph].append(edit)
            for version in (paragraph, *paragraph.copies):
                for element, element_edit in map_edit_to_elements(version, edit) or ():
                    part_edits[version.part][element].append(element_edit)
        revision_ids = self._generate_revision_ids() if track_changes else None
        data = self._archive.replace_members(
            {
                part.name: PartWriter(part, element_edits, revision_ids).serialize_part()
                for part, element_edits in part_edits.items()
            }
        )
        expected = [apply_edits(p.text, paragraph_edits[p]) for p in self.paragraphs]
        actual = [paragraph.text for paragraph in WordDocument(data).paragraphs]
        if _normalize_texts(actual) != _normalize_texts(expected):
            raise GecfixError("not changed, because the edited file would not have the fixed text")
        return data

    def _locate_edit(self, edit: Edit) -> tuple[Paragraph, Edit]:
        index = bisect_right(self._line_starts, edit.start) - 1
        start = self._line_starts[index]
        return self.paragraphs[index], Edit(edit.start - start, edit.end - start, edit.replacement)

    def _generate_revision_ids(self) -> Iterator[int]:
        """Yield IDs that no revision, bookmark or comment has."""
        used_ids = {
            e.attributes.get("w:id") for root in self._roots for e in root.iterate_subtree()
        }
        return (number for number in count(1) if str(number) not in used_ids)


def _read_directives(comments: Element | None) -> dict[str, str]:
    """Return the text of each Word comment that starts with "gecfix:", by its ID."""
    directives = {}
    for comment in comments.children if comments else ():
        text = "".join(
            element.text if element.name == "w:t" else " " * (element.name == "w:p")
            for element in comment.iterate_subtree()
        ).strip()
        if text.lower().startswith("gecfix:"):  # Word capitalizes the first letter
            directives[comment.attributes.get("w:id", "")] = text.lower()
    return directives


def _normalize_texts(texts: Sequence[str]) -> list[str]:
    """Remove placeholders, which a deletion between them merges, and blank paragraphs."""
    return [text for text in (text.replace(PLACEHOLDER, "") for text in texts) if text.strip()]
