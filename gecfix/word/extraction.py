"""Walk a part's XML, and collect its paragraphs."""

from dataclasses import dataclass, replace

from gecfix.edits.words import PLACEHOLDER
from gecfix.markup.prose import Role
from gecfix.markup.readers.word import LINE_BREAK, NON_BREAKING_HYPHEN
from gecfix.word.paragraph import Paragraph
from gecfix.word.styles import Formatting, StyleSheet
from gecfix.word.xml_tree import Element, XmlPart

INSERTION_NAMES = ("w:ins", "w:moveTo")
XML_WHITESPACE = " \t\r\n"
_DELETION_NAMES = ("w:del", "w:moveFrom")
_SYMBOLS = {
    "w:tab": "\t",
    "w:ptab": "\t",
    "w:br": LINE_BREAK,
    "w:cr": LINE_BREAK,
    "w:noBreakHyphen": NON_BREAKING_HYPHEN,
    "w:softHyphen": "\u00ad",
    **dict.fromkeys(("w:sym", "w:ruby", "w:pgNum", "w:contentPart"), PLACEHOLDER),
}
_GRAPHIC_NAMES = ("w:drawing", "w:pict", "w:object", "mc:AlternateContent")
# Word generates the text of a content control that has one of these properties.
_GENERATED_CONTROL_PROPERTIES = frozenset(
    "w:showingPlcHdr w:dataBinding dataBinding w:dropDownList w:comboBox w:date checkbox "
    "w:citation w:bibliography w:equation".split()
)


@dataclass(frozen=True, slots=True)
class _Context:
    """What an element inherits from its ancestors."""

    formatting: Formatting
    is_read_only: bool = False
    is_deleted: bool = False
    insertion: Element | None = None
    container: Element | None = None


@dataclass(slots=True)
class _Field:
    """An open complex field. It may span paragraphs, as a table of contents does."""

    begin: Element
    is_in_editable_text: bool
    instruction_prefix: str = ""
    is_result_editable: bool = False
    has_result: bool = False


def extract_paragraphs(part: XmlPart, styles: StyleSheet) -> list[Paragraph]:
    """Return the paragraphs of `part` in reading order. A text box follows its anchor."""
    # A header or footer has labels rather than sentences.
    role: Role = "heading" if part.root.name in ("w:hdr", "w:ftr") else "paragraph"
    stories = part.root.children if part.root.name in ("w:footnotes", "w:endnotes") else [part.root]
    return [
        paragraph
        for story in stories
        for paragraph in _StoryReader(part, styles).read_story(story, _Context(Formatting(role)))
    ]


def get_visible_text(element: Element) -> str:
    """Return the text of the `w:t` `element`. Word strips it unless `xml:space` is "preserve"."""
    ancestor: Element | None = element
    while ancestor and "xml:space" not in ancestor.attributes:
        ancestor = ancestor.parent
    is_preserved = ancestor and ancestor.attributes["xml:space"] == "preserve"
    return element.text if is_preserved else element.text.strip(XML_WHITESPACE)


class _StoryReader:
    """Reads one flow of text: the body, a note, a header, a footer or a text box."""

    def __init__(self, part: XmlPart, styles: StyleSheet) -> None:
        self._part, self._styles = part, styles
        self._paragraphs: list[Paragraph] = []
        self._paragraph = Paragraph(part)
        self._text_box_paragraphs: list[Paragraph] = []  # anchored in `_paragraph`
        self._fields: list[_Field] = []

    def read_story(self, story: Element, context: _Context) -> list[Paragraph]:
        self._read_children(story, context)
        self._close_paragraph()
        return self._paragraphs

    def _close_paragraph(self) -> None:
        self._paragraphs += self._paragraph, *self._text_box_paragraphs
        self._paragraph, self._text_box_paragraphs = Paragraph(self._part), []

    def _read_children(self, parent: Element, context: _Context) -> None:
        for element in parent.children:
            match element.name:
                case "w:p":
                    self._read_paragraph(element, context)
                case "w:r":
                    self._read_run(element, context)
                case "w:tc":
                    self._close_paragraph()
                    self._read_children(element, replace(context, formatting=Formatting("cell")))
                    self._close_paragraph()
                case "m:oMath" | "m:oMathPara":
                    self._add_symbol(PLACEHOLDER, context)
                case "mc:AlternateContent":
                    self._read_graphic(element, context)
                case name if element.children and not name.endswith("Pr"):
                    self._read_children(element, _derive_context(element, context))

    def _read_paragraph(self, element: Element, context: _Context) -> None:
        formatting = self._styles.resolve_paragraph(element, context.formatting.role)
        self._read_children(element, replace(context, formatting=formatting))
        self._paragraph.role = formatting.role
        # A deleted paragraph mark joins the paragraph to the next one.
        if not any(element.find_child("w:pPr", "w:rPr", name) for name in _DELETION_NAMES):
            self._close_paragraph()

    def _read_run(self, run: Element, context: _Context) -> None:
        formatting = self._styles.resolve_run(run, context.formatting)
        if formatting.is_hidden:
            context = replace(context, is_deleted=True)
        # An insertion can be split around a new one only if it is the run's parent.
        is_read_only = formatting.is_read_only or context.insertion not in (None, run.parent)
        for element in run.children:
            match element.name:
                case "w:t":
                    self._add_text(element, context, is_read_only)
                case "w:fldChar":
                    self._update_fields(element)
                case "w:instrText" if self._fields:
                    field = self._fields[-1]
                    instruction = (field.instruction_prefix + element.text).lstrip().upper()
                    field.instruction_prefix = instruction[: len("HYPERLINK")]
                case "w:commentReference":
                    self._paragraph.comment_ids.append(element.attributes.get("w:id", ""))
                case name if name in _GRAPHIC_NAMES:
                    self._read_graphic(element, context)
                case name if name in _SYMBOLS:
                    self._add_symbol(_SYMBOLS[name], context)

    def _add_text(self, element: Element, context: _Context, is_read_only: bool) -> None:
        text, field = get_visible_text(element), self._fields[-1] if self._fields else None
        if is_read_only or context.is_read_only or (field and not field.is_result_editable):
            # Spaces at the edges still separate the placeholder from its neighbours.
            self._add_symbol(" " * text[:1].isspace(), context)
            if text.strip():
                self._add_symbol(PLACEHOLDER, context)
                self._add_symbol(" " * text[-1].isspace(), context)
        elif not context.is_deleted:
            self._paragraph.add_segment(text, element, field.begin if field else context.container)

    def _add_symbol(self, symbol: str, context: _Context) -> None:
        if not context.is_deleted and (not self._fields or self._fields[-1].has_result):
            self._paragraph.add_segment(symbol)

    def _update_fields(self, element: Element) -> None:
        match element.attributes.get("w:fldCharType"):
            case "begin":
                is_editable = not self._fields or self._fields[-1].is_result_editable
                self._fields.append(_Field(element, is_editable))
            case "separate" if self._fields:
                field = self._fields[-1]
                field.has_result = True
                is_hyperlink = field.instruction_prefix == "HYPERLINK"
                field.is_result_editable = is_hyperlink and field.is_in_editable_text
            case "end" if self._fields:
                self._fields.pop()

    def _read_graphic(self, graphic: Element, context: _Context) -> None:
        if context.is_deleted:
            return
        if not _is_floating(graphic):
            self._add_symbol(PLACEHOLDER, context)
        is_read_only = context.is_read_only or any(
            not field.is_result_editable for field in self._fields[-1:]
        )
        box_context = _Context(Formatting(), is_read_only)
        self._text_box_paragraphs += self._read_text_boxes(graphic, box_context)

    def _read_text_boxes(self, element: Element, context: _Context) -> list[Paragraph]:
        if element.name == "w:txbxContent":
            return _StoryReader(self._part, self._styles).read_story(element, context)
        results = [self._read_text_boxes(child, context) for child in element.children]
        if element.name != "mc:AlternateContent":
            return [paragraph for paragraphs in results for paragraph in paragraphs]
        # Word stores a text box twice, as DrawingML and as VML.
        primary, *fallbacks = [paragraphs for paragraphs in results if paragraphs] or [[]]
        for paragraphs in fallbacks:
            for paragraph, copy in zip(primary, paragraphs):
                if paragraph.text == copy.text:
                    paragraph.copies += copy, *copy.copies
        return primary


def _derive_context(element: Element, context: _Context) -> _Context:
    """Return the context of the children of `element`, which has `context`."""
    match element.name:
        case name if name in _DELETION_NAMES:
            return replace(context, is_deleted=True)
        case name if name in INSERTION_NAMES:
            is_read_only = context.is_read_only or context.insertion is not None
            return replace(context, insertion=element, is_read_only=is_read_only)
        case "w:tr" if element.find_child("w:trPr", "w:del"):
            return replace(context, is_deleted=True)
        case "w:hyperlink":
            return replace(context, container=element)
        case "w:sdt":
            is_read_only = context.is_read_only or _is_read_only_control(element)
            return replace(context, container=element, is_read_only=is_read_only)
        case name if name == "w:fldSimple" or not name.startswith("w:"):
            return replace(context, is_read_only=True)
    return context


def _is_read_only_control(control: Element) -> bool:
    properties = control.find_child("w:sdtPr")
    return properties is not None and (
        any(child.name in _GENERATED_CONTROL_PROPERTIES for child in properties.children)
        or properties.get_value("w:lock") in ("contentLocked", "sdtContentLocked")
    )


def _is_floating(graphic: Element) -> bool:
    """Return whether `graphic` is positioned outside its paragraph's line of text."""
    return any(
        element.name in ("anchor", "w:txbxContent")
        or "position:absolute" in element.attributes.get("style", "")
        for element in graphic.iterate_subtree()
    )
