"""An XML tree that keeps the byte offsets of its elements, so that a part can be spliced."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from xml.parsers import expat

from gecfix.errors import GecfixError

MAX_DEPTH = 200  # levels of elements; readers and writers recurse over them
_PREFIX_BY_NAMESPACE = {
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main": "w",
    "http://purl.oclc.org/ooxml/wordprocessingml/main": "w",
    "http://schemas.openxmlformats.org/officeDocument/2006/math": "m",
    "http://purl.oclc.org/ooxml/officeDocument/math": "m",
    "http://schemas.openxmlformats.org/markup-compatibility/2006": "mc",
    "http://www.w3.org/XML/1998/namespace": "xml",
}
_ENCODING_BY_BYTE_ORDER_MARK = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_START_TAG = re.compile(rb"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")


@dataclass(slots=True, eq=False)
class Element:
    """An element from byte `start` to `end`, whose start tag ends at `content_start`.

    Names have the conventional prefix, such as `w:p`, whichever prefix the file uses. A name in a
    namespace outside `_PREFIX_BY_NAMESPACE` has no prefix.
    """

    name: str
    attributes: dict[str, str]
    parent: Element | None = field(repr=False)
    start: int
    content_start: int
    end: int = 0
    text: str = ""
    children: list[Element] = field(default_factory=list)

    def find_child(self, *names: str) -> Element | None:
        """Return the first element on the path of child `names`, or None."""
        child = next((child for child in self.children if child.name == names[0]), None)
        return child.find_child(*names[1:]) if child and names[1:] else child

    def get_value(self, *names: str) -> str:
        """Return the `w:val` of the element on the path of child `names`, or an empty string."""
        child = self.find_child(*names)
        return child.attributes.get("w:val", "") if child else ""

    def iterate_subtree(self) -> Iterator[Element]:
        """Yield this element and its descendants, in document order."""
        pending = [self]
        while pending:
            element = pending.pop()
            yield element
            pending += reversed(element.children)


class XmlPart:
    """A parsed member of the archive.

    Args:
        name: The member's name.
        data: Its bytes, in UTF-8 or UTF-16 as the format requires.

    Attributes:
        data: The bytes in UTF-8, which the offsets of elements refer to.
        encoding: The member's own encoding.
        namespace: The namespace of `root`.

    Raises:
        GecfixError: `data` is malformed, has a DTD, or is nested deeper than `MAX_DEPTH`.
    """

    def __init__(self, name: str, data: bytes) -> None:
        self.name, self.namespace = name, ""
        self.encoding = _ENCODING_BY_BYTE_ORDER_MARK.get(data[:2], "utf-8")
        try:
            self.data = data.decode(self.encoding).encode()
            self.root = self._parse_tree()
        except (UnicodeError, expat.ExpatError) as error:
            raise GecfixError(f"a damaged Word file: {name} is not valid XML ({error})") from error

    def get_source(self, element: Element) -> bytes:
        """Return the bytes of `element`, with its tags."""
        return self.data[element.start : element.end]

    def get_start_tag(self, element: Element) -> bytes:
        """Return the bytes of the start tag of `element`."""
        return self.data[element.start : element.content_start]

    def _parse_tree(self) -> Element:
        data, parser = self.data, expat.ParserCreate("utf-8", namespace_separator=" ")
        stack = [Element("", {}, None, 0, 0)]
        text_parts: list[str] = []

        def start_element(name: str, attributes: dict[str, str]) -> None:
            if len(stack) > MAX_DEPTH:
                raise GecfixError(f"{self.name} is nested deeper than the limit of {MAX_DEPTH}")
            if len(stack) == 1:
                self.namespace = name.rpartition(" ")[0]
            tag = _START_TAG.match(data, parser.CurrentByteIndex)
            if not tag:  # expat detects UTF-16 without a byte order mark
                raise expat.ExpatError("unsupported encoding")
            attributes = {_normalize_name(key): value for key, value in attributes.items()}
            element = Element(_normalize_name(name), attributes, stack[-1], *tag.span())
            stack[-1].children.append(element)
            stack.append(element)
            text_parts.clear()

        def end_element(_name: str) -> None:
            element = stack.pop()
            element.end = element.content_start
            if not data.endswith(b"/>", 0, element.content_start):
                element.end = data.index(b">", parser.CurrentByteIndex) + 1
                element.text = "".join(text_parts)
            text_parts.clear()

        def reject_doctype(*_declaration: object) -> None:
            raise expat.ExpatError("a Word file cannot have a DTD")

        parser.StartElementHandler, parser.EndElementHandler = start_element, end_element
        parser.CharacterDataHandler = text_parts.append
        parser.StartDoctypeDeclHandler = reject_doctype
        parser.Parse(data, True)
        return stack[0].children[0]


def is_enabled(value: str) -> bool:
    """Return whether `value`, an attribute of the type ST_OnOff, means true."""
    return value not in ("0", "false", "off")


@lru_cache(maxsize=4096)
def _normalize_name(expanded_name: str) -> str:
    namespace, _, local_name = expanded_name.rpartition(" ")
    prefix = _PREFIX_BY_NAMESPACE.get(namespace)
    return f"{prefix}:{local_name}" if prefix else local_name
