"""Write edits into a part's XML. Only the edited runs are serialized again."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from html import escape
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Literal

from gecfix.edits.edit import Edit, apply_edits
from gecfix.word.extraction import INSERTION_NAMES, XML_WHITESPACE, get_visible_text
from gecfix.word.xml_tree import Element, XmlPart

AUTHOR = "gecfix"

type _Fragment = tuple[Literal["keep", "del", "ins"], bytes]  # a revision type and its XML

_TAG_NAME = re.compile(rb"<(([^\s:/>]+:)?[^\s/>]+)")
# Other attributes are matched too, so that the search never starts inside a value.
_ATTRIBUTE = re.compile(rb"""(\s(?:([^\s=:]+:id)|[^\s=]+)\s*=\s*)(?:"[^"]*"|'[^']*')""")


class PartWriter:
    """Serializes a part with edits.

    Args:
        part: The part.
        edits: The non-overlapping edits of each `w:t` element of `part`.
        revision_ids: Unused annotation IDs for tracked changes. None applies `edits` untracked.
    """

    def __init__(
        self,
        part: XmlPart,
        edits: Mapping[Element, Sequence[Edit]],
        revision_ids: Iterator[int] | None,
    ) -> None:
        self._part, self._edits = part, edits
        self._is_tracked, self._revision_ids = revision_ids is not None, revision_ids or iter(())
        self._date = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        self._modified: set[Element] = set()  # the edited elements and their ancestors
        for edited in edits:
            element: Element | None = edited
            while element and element not in self._modified:
                self._modified.add(element)
                element = element.parent

    def serialize_part(self) -> bytes:
        """Return the new bytes of the part, in its original encoding."""
        data, root = self._part.data, self._part.root
        data = data[: root.start] + self._serialize_element(root) + data[root.end :]
        return data.decode().encode(self._part.encoding)

    def _serialize_element(self, element: Element) -> bytes:
        if element not in self._modified:
            return self._part.get_source(element)
        if element in self._edits:
            return b"".join(xml for _, xml in self._split_text(element))
        if self._is_tracked and element.name == "w:r":
            return b"".join(xml for _, xml in self._split_run(element))
        if self._is_tracked and element.name in INSERTION_NAMES:
            return self._split_insertion(element)
        data, offset = self._part.data, element.start
        parts: list[bytes] = []
        for child in element.children:
            if child in self._modified:
                parts += data[offset : child.start], self._serialize_element(child)
                offset = child.end
        return b"".join(parts) + data[offset : element.end]

    def _split_text(self, element: Element) -> Iterator[_Fragment]:
        """Yield the `w:t` and `w:delText` elements that replace the `w:t` `element`."""
        text, edits = get_visible_text(element), self._edits[element]
        prefix = self._get_prefix(element.parent or element)

        def format_text(content: str, name: str = "t", is_preserved: bool = True) -> bytes:
            attribute = ' xml:space="preserve"' * is_preserved
            content = escape(content, quote=False).replace("\r", "&#13;")
            return f"<{prefix}{name}{attribute}>{content}</{prefix}{name}>".encode() * bool(content)

        # Whitespace that Word ignores stays insignificant, because other programs show it.
        leading, trailing = "", ""
        if text != element.text:
            leading = element.text.removesuffix(element.text.lstrip(XML_WHITESPACE))
            trailing = element.text[len(leading) + len(text) :]
        yield "keep", format_text(leading, is_preserved=False)
        if self._is_tracked:
            offset = 0
            for edit in sorted(edits, key=attrgetter("start", "end")):
                yield "keep", format_text(text[offset : edit.start])
                yield "del", format_text(text[edit.start : edit.end], "delText")
                yield "ins", format_text(edit.replacement)
                offset = edit.end
            yield "keep", format_text(text[offset:])
        else:
            yield "keep", format_text(apply_edits(text, edits))
        yield "keep", format_text(trailing, is_preserved=False)

    def _split_run(self, run: Element) -> Iterator[_Fragment]:
        """Yield the runs and revisions that replace `run`. Each run has the same properties."""
        properties = run.find_child("w:rPr")
        fragments: list[_Fragment] = []
        for child in run.children:
            if child in self._edits:
                fragments += (fragment for fragment in self._split_text(child) if fragment[1])
            elif child is not properties:
                fragments.append(("keep", self._serialize_element(child)))
        start_tag, end_tag = self._part.get_start_tag(run), self._format_end_tag(run)
        is_copy = False
        for revision_type, group in groupby(fragments, itemgetter(0)):
            xml = self._copy_properties(properties, revision_type == "ins", is_copy)
            xml = start_tag + xml + b"".join(content for _, content in group) + end_tag
            is_copy |= revision_type != "ins"
            if revision_type != "keep":
                xml = self._format_revision(revision_type, xml, run)
            yield revision_type, xml

    def _split_insertion(self, insertion: Element) -> bytes:
        """Return the existing `insertion`, split at each new one. Insertions cannot be nested."""
        fragments: list[_Fragment] = []
        for child in insertion.children:
            if child.name == "w:r" and child in self._modified:
                fragments += self._split_run(child)
            else:
                fragments.append(("keep", self._serialize_element(child)))
        start_tag, end_tag = self._part.get_start_tag(insertion), self._format_end_tag(insertion)
        parts: list[bytes] = []
        is_copy = False
        for is_new, group in groupby(fragments, lambda fragment: fragment[0] == "ins"):
            xml = b"".join(content for _, content in group)
            if not is_new:
                xml = (self._assign_id(start_tag) if is_copy else start_tag) + xml + end_tag
                is_copy = True
            parts.append(xml)
        return b"".join(parts)

    def _copy_properties(self, properties: Element | None, is_new: bool, is_copy: bool) -> bytes:
        """Return `properties`, with no `w:rPrChange` if `is_new`, or a new ID if `is_copy`."""
        if not properties:
            return b""
        if not (change := properties.find_child("w:rPrChange")):
            return self._part.get_source(properties)
        data, tag = self._part.data, self._part.get_start_tag(change)
        xml = b""
        if not is_new:
            xml = (self._assign_id(tag) if is_copy else tag) + data[
                change.content_start : change.end
            ]
        return data[properties.start : change.start] + xml + data[change.end : properties.end]

    def _format_revision(self, revision_type: str, content: bytes, run: Element) -> bytes:
        prefix, declaration = self._get_prefix(run), ""
        scopes = [run, run.parent] if run.parent and run.parent.name in INSERTION_NAMES else [run]
        # Attributes need a prefix, and one that `scopes` declares is out of scope here.
        if not prefix or any(b"xmlns" in self._part.get_start_tag(scope) for scope in scopes):
            prefix = prefix or "w:"
            declaration = f' xmlns:{prefix[:-1]}="{self._part.namespace}"'
        start_tag = (
            f'<{prefix}{revision_type}{declaration} {prefix}id="{next(self._revision_ids)}" '
            f'{prefix}author="{AUTHOR}" {prefix}date="{self._date}">'
        )
        return start_tag.encode() + content + f"</{prefix}{revision_type}>".encode()

    def _assign_id(self, start_tag: bytes) -> bytes:
        return _ATTRIBUTE.sub(
            lambda match: match[1] + b'"%d"' % next(self._revision_ids) if match[2] else match[0],
            start_tag,
        )

    def _match_tag_name(self, element: Element) -> re.Match[bytes]:
        match = _TAG_NAME.match(self._part.data, element.start)
        assert match, "the parser accepted this tag"
        return match

    def _get_prefix(self, element: Element) -> str:
        return (self._match_tag_name(element)[2] or b"").decode()

    def _format_end_tag(self, element: Element) -> bytes:
        return b"</%s>" % self._match_tag_name(element)[1]
