"""A paragraph's text, with the XML element that holds each of its characters."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

from gecfix.edits.words import PLACEHOLDER
from gecfix.markup.prose import Role
from gecfix.word.xml_tree import Element, XmlPart


@dataclass(frozen=True, slots=True)
class Segment:
    """The `text` at offset `start` of a paragraph.

    Attributes:
        element: The `w:t` that holds it, or None if it is read-only.
        container: The innermost hyperlink or content control around it, if any.
    """

    start: int
    text: str
    element: Element | None
    container: Element | None

    @property
    def end(self) -> int:
        """The offset after the last character."""
        return self.start + len(self.text)


@dataclass(eq=False)
class Paragraph:
    """A paragraph of `part`, as it reads with all revisions accepted.

    Attributes:
        comment_ids: The Word comments that are anchored in it.
        copies: The same paragraph in the fallback versions of a text box.
    """

    part: XmlPart
    role: Role = "paragraph"
    segments: list[Segment] = field(default_factory=list)
    comment_ids: list[str] = field(default_factory=list)
    copies: list[Paragraph] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        """The text of all segments, once the paragraph is complete."""
        return "".join(segment.text for segment in self.segments)

    @cached_property
    def container_spans(self) -> dict[Element, tuple[int, int]]:
        """The span of each hyperlink and content control, once the paragraph is complete."""
        spans: dict[Element, tuple[int, int]] = {}
        for segment in self.segments:
            if container := segment.container:
                spans[container] = spans.get(container, (segment.start,))[0], segment.end
        return spans

    def add_segment(
        self, text: str, element: Element | None = None, container: Element | None = None
    ) -> None:
        """Append a `Segment` with these fields. Adjacent placeholders are merged."""
        last = self.segments[-1] if self.segments else None
        if text and not (last and last.text == text == PLACEHOLDER and not element):
            self.segments.append(Segment(last.end if last else 0, text, element, container))

    def find_segments(self, start: int, end: int) -> list[Segment]:
        """Return the segments that have a character from `start` to `end`."""
        first = bisect_right(self.segments, start, key=attrgetter("end"))
        return self.segments[first : bisect_right(self.segments, end - 1, key=attrgetter("start"))]
