"""HTML documents, and HTML blocks in Markdown."""

import html
import re
from html.parser import HTMLParser

from gecfix.markup.masking import blank_match
from gecfix.markup.prose import Prose, Role
from gecfix.markup.readers.templates import mask_templates

CODE_TAGS = frozenset("code kbd samp var tt math svg".split())
_HIDDEN_TAGS = frozenset("script style pre textarea template listing xmp".split())
_INLINE_TAGS = frozenset(
    "a abbr b bdi big cite del dfn em font i ins mark q s small span strong sub sup time u "
    "wbr".split()
)
_OBJECT_TAGS = frozenset(("img", "input"))
_ROLES: dict[str, Role] = {
    **dict.fromkeys(
        "h1 h2 h3 h4 h5 h6 title summary caption button label option dt".split(), "heading"
    ),
    **dict.fromkeys(("td", "th"), "cell"),
    **dict.fromkeys(("li", "dd", "figcaption", "div"), "item"),
}
_ENTITY = re.compile(r"&#?\w{1,32};")
_FRONT_MATTER = re.compile(r"\A---\r?\n.*?^---\r?$", re.DOTALL | re.MULTILINE)


def read_html(prose: Prose) -> None:
    """Add the blocks and comments of an HTML document to `prose`."""
    read_fragment(prose, mask_templates(prose, _FRONT_MATTER.sub(blank_match, prose.text)), 0)


def read_fragment(prose: Prose, text: str, offset: int) -> None:
    """Add the HTML `text`, which starts at source `offset`, to `prose`."""
    # html.parser rescans to the end for every "<" that no ">" follows, and rejects "<![".
    text = text.replace("<![", "<!-")
    tail_start = text.rfind(">") + 1
    reader = _Reader(prose, text[:tail_start] + text[tail_start:].replace("<", "\0"), offset)
    reader.feed(reader.text)
    reader.close()


class _Reader(HTMLParser):
    def __init__(self, prose: Prose, text: str, offset: int) -> None:
        super().__init__(convert_charrefs=False)
        self.prose, self.text, self.base_offset = prose, text, offset
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self.skipped_tag: str | None = None  # of the open element that holds no prose
        self.depth = self.skip_start = 0

    def get_offset(self) -> int:
        line, column = self.getpos()
        return self.base_offset + self.line_starts[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start, attributes = self.get_offset(), dict(attrs)
        end = start + len(self.get_starttag_text() or "")
        is_other_language = not (attributes.get("lang") or "en").lower().startswith(("en", "zh"))
        if self.skipped_tag:
            self.depth += tag == self.skipped_tag
        elif tag in _OBJECT_TAGS:
            self.prose.add_placeholder(start, end)
        elif (
            tag in CODE_TAGS | _HIDDEN_TAGS
            or is_other_language
            or attributes.get("translate") == "no"
        ):
            if tag not in ("html", "meta", "link"):
                self.skipped_tag, self.depth, self.skip_start = tag, 1, start
        elif tag not in _INLINE_TAGS:
            self.prose.start_block(_ROLES.get(tag, "item" if tag == "br" else "paragraph"))

    def handle_endtag(self, tag: str) -> None:
        if tag == self.skipped_tag:
            self.depth -= 1
            if not self.depth:
                self.skipped_tag = None
                if tag in CODE_TAGS | _INLINE_TAGS:
                    end = (
                        self.text.find(">", self.get_offset() - self.base_offset)
                        + 1
                        + self.base_offset
                    )
                    self.prose.add_placeholder(self.skip_start, end)
                else:
                    self.prose.start_block()
        elif not self.skipped_tag and tag not in _INLINE_TAGS | _OBJECT_TAGS:
            self.prose.start_block("item")

    def handle_data(self, data: str) -> None:
        if not self.skipped_tag:
            self.prose.add_masked_text(self.get_offset(), data)

    def handle_entityref(self, name: str) -> None:
        if not self.skipped_tag:
            start = self.get_offset()
            if entity := _ENTITY.match(self.text, start - self.base_offset):
                self.prose.add_symbol(start, start + len(entity[0]), html.unescape(entity[0]))
            else:  # a bare ampersand, as in R&D
                self.prose.add_text(start, start + 1 + len(name), is_editable=False)

    handle_charref = handle_entityref

    def handle_comment(self, data: str) -> None:
        start = self.get_offset()
        self.prose.add_comment(start, start + len(data) + len("<!---->"))
