"""Resolve the formatting that decides whether a paragraph or a run is prose."""

import re
from dataclasses import dataclass, replace

from gecfix.markup.prose import Role
from gecfix.word.xml_tree import Element, is_enabled

MAX_INHERITANCE_DEPTH = 50  # styles in a `w:basedOn` chain; this also ends a cycle
# Built-in styles have these English names in every localization of Word.
_READ_ONLY_STYLE = re.compile(
    r"\b(?:code|codeblock|sourcecode|verbatim|preformatted|listing|source text|macro|bibliography"
    r"|html (?:keyboard|sample|typewriter|variable)|(?:toc|index) ?\d|table of figures)\b"
)
_HEADING_STYLE = re.compile(r"\b(?:heading|title|subtitle|caption|author|date)\d?\b")
_MONOSPACE_FONT = re.compile(
    r"courier|consolas|menlo|monaco|\bmono(?:space)?\b|\bcode\b|console|typewriter|inconsolata",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Formatting:
    """The effective properties of a paragraph or a run."""

    role: Role = "paragraph"
    has_read_only_style: bool = False
    is_monospace: bool = False
    is_proofing_disabled: bool = False
    is_superscript_or_subscript: bool = False
    is_hidden: bool = False

    @property
    def is_read_only(self) -> bool:
        """Whether text with this formatting is not prose."""
        return (
            self.has_read_only_style
            or self.is_monospace
            or self.is_proofing_disabled
            or self.is_superscript_or_subscript
        )


class StyleSheet:
    """The styles of a document. `root` is the root of its styles part, if it has one."""

    def __init__(self, root: Element | None) -> None:
        styles = [child for child in root.children if child.name == "w:style"] if root else []
        self._styles = {style.attributes.get("w:styleId", ""): style for style in styles}
        self._cache: dict[tuple[Formatting, str], Formatting] = {}
        self._is_body_monospace = False
        default_ids = (
            style_id
            for style_id, style in self._styles.items()
            if style.attributes.get("w:type") == "paragraph"
            and is_enabled(style.attributes.get("w:default", "0"))
        )
        defaults = root and root.find_child("w:docDefaults", "w:rPrDefault", "w:rPr")
        body = self._apply_run_properties(Formatting(), defaults)
        # In a manuscript that is set in Courier, the font does not indicate code.
        self._is_body_monospace = self._apply_style(body, next(default_ids, "")).is_monospace
        self._cache.clear()

    def resolve_paragraph(self, paragraph: Element, default_role: Role) -> Formatting:
        """Return the formatting of `paragraph`, with `default_role` unless it has another."""
        style_id = paragraph.get_value("w:pPr", "w:pStyle")
        formatting = self._apply_style(Formatting(default_role), style_id)
        return _apply_paragraph_properties(formatting, paragraph.find_child("w:pPr"))

    def resolve_run(self, run: Element, paragraph_formatting: Formatting) -> Formatting:
        """Return the formatting of `run` in a paragraph with `paragraph_formatting`."""
        if not (properties := run.find_child("w:rPr")):
            return paragraph_formatting
        formatting = self._apply_style(paragraph_formatting, properties.get_value("w:rStyle"))
        return self._apply_run_properties(formatting, properties)

    def _apply_style(self, formatting: Formatting, style_id: str) -> Formatting:
        key = formatting, style_id
        if key not in self._cache:
            chain: list[tuple[str, Element | None]] = []
            while style_id and len(chain) < MAX_INHERITANCE_DEPTH:
                style = self._styles.get(style_id)
                chain.append(((style and style.get_value("w:name")) or style_id, style))
                style_id = style.get_value("w:basedOn") if style else ""
            for name, style in reversed(chain):
                words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower()
                if _READ_ONLY_STYLE.search(words):
                    formatting = replace(formatting, has_read_only_style=True)
                if _HEADING_STYLE.search(words):
                    formatting = replace(formatting, role="heading")
                if style:
                    formatting = _apply_paragraph_properties(formatting, style.find_child("w:pPr"))
                    formatting = self._apply_run_properties(formatting, style.find_child("w:rPr"))
            self._cache[key] = formatting
        return self._cache[key]

    def _apply_run_properties(self, result: Formatting, properties: Element | None) -> Formatting:
        for child in properties.children if properties else ():
            value = child.attributes.get("w:val", "")
            match child.name:
                case "w:rFonts" if child.attributes.keys() & {"w:ascii", "w:asciiTheme"}:
                    is_monospace = bool(_MONOSPACE_FONT.search(child.attributes.get("w:ascii", "")))
                    result = replace(
                        result, is_monospace=is_monospace and not self._is_body_monospace
                    )
                case "w:noProof":
                    result = replace(result, is_proofing_disabled=is_enabled(value))
                case "w:vanish":
                    result = replace(result, is_hidden=is_enabled(value))
                case "w:vertAlign":
                    result = replace(result, is_superscript_or_subscript=value != "baseline")
        return result


def _apply_paragraph_properties(formatting: Formatting, properties: Element | None) -> Formatting:
    if not properties:
        return formatting
    if properties.get_value("w:outlineLvl") not in ("", "9"):  # level 9 is body text
        return replace(formatting, role="heading")
    is_numbered = properties.get_value("w:numPr", "w:numId") not in ("", "0")
    if is_numbered and formatting.role == "paragraph":
        return replace(formatting, role="item")
    return formatting
