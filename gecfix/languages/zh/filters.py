"""Chinese filters: edits that would change a deliberate choice of the author."""

import re
from itertools import pairwise

from gecfix.edits.edit import apply_edits
from gecfix.edits.words import HAN, HAN_CHARACTER
from gecfix.languages.document_statistics import DocumentStatistics
from gecfix.languages.filters import EditContext, EditFilter
from gecfix.languages.zh.scripts import is_common_simplified, simplify_character

_PLAIN_TEXT = re.compile(f"[{HAN}，、？。]*")
_NUMERALS = re.compile("[三四五六七八九十百千万亿零两二]")
_NEGATIONS = re.compile("[不没无未非别否]|防止|避免|禁止|杜绝|切忌|以免|难免")
_SURNAMES = "王李张刘陈杨黄赵吴周徐孙朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董潘袁蔡蒋杜魏苏吕"
_TITLES = "先生|女士|小姐|老师|教授|同学|医生|经理|同志|博士"
_NAME = re.compile(
    f"(?<=[叫姓])[{_SURNAMES}][{HAN}]{{0,2}}|[{_SURNAMES}][{HAN}]{{0,2}}(?={_TITLES})|(?<=[小老])[{_SURNAMES}]"
)
_ABOUT_SCRIPTS = re.compile("[繁简簡正异][体體]|[写读称]作|日[文语本]|[「『]")
_NOUN_CONTEXT = re.compile("(?:^|[的是在从把被对和有这那个些位台本只张条件种])$")
_PARTICLES = ("的", "地", "得")
_MIN_INTENDED_USES = 4
_VARIANTS = ("其它", "惟一", "想像", "帐号", "帐户")  # older spellings that are still accepted


def _is_traditional_intended(context: EditContext) -> bool:
    """A Traditional character is meant in a name, a label, or a text about the scripts."""
    if context.edit.replacement != "".join(map(simplify_character, context.source)):
        return True
    return context.is_in_fragment or bool(_ABOUT_SCRIPTS.search(context.text))


def _changes_meaning(context: EditContext) -> bool:
    """A sentence's only negation, a numeral, or a person's gender."""
    source, target = context.source, context.edit.replacement
    if context.rule in ("repeated-word", "word-order") or len(context.candidate.edits) > 1:
        return False
    output = apply_edits(context.text, context.candidate.edits)
    changes_polarity = bool(_NEGATIONS.search(context.text)) != bool(_NEGATIONS.search(output))
    if changes_polarity and not context.edit.is_similar:
        return True
    numerals = [_NUMERALS.findall(text.replace("二", "两")) for text in (source, target)]
    is_misspelling = context.edit.is_similar and not all(numerals)
    return (numerals[0] != numerals[1] and not is_misspelling) or {source, target} == {"他", "她"}


def _changes_established_term(context: EditContext) -> bool:
    """A term that the document keeps using, and never spells the suggested way."""
    if context.rule not in ("spelling", "word-choice") or context.source in _PARTICLES:
        return False
    source, target = (
        context.before[-1:] + text + context.after[:1]
        for text in (context.source, context.edit.replacement)
    )
    if any(variant in source and variant not in target for variant in _VARIANTS):
        return True
    return _is_repeated_term(context.statistics, source, target) or _is_collocation(
        context.statistics, source, target
    )


def _is_repeated_term(statistics: DocumentStatistics, source: str, target: str) -> bool:
    source_counts, target_counts = (
        [statistics.character_pairs[p] for p in pairwise(text)] for text in (source, target)
    )
    return min(source_counts, default=0) >= _MIN_INTENDED_USES > max(target_counts, default=0)


def _is_collocation(statistics: DocumentStatistics, source: str, target: str) -> bool:
    """Two characters that often stand together, and far more often than the suggested two."""
    if len(source) != len(target):
        return False
    pairs = statistics.character_pairs
    for pair, other in zip(pairwise(source), pairwise(target), strict=True):
        if pair != other and all(map(HAN_CHARACTER.match, pair)):
            min_count = max(_MIN_INTENDED_USES, min(statistics.characters[c] for c in pair) / 4)
            if pairs[pair] >= min_count > 4 * pairs[other]:
                return True
    return False


def _has_special_characters(context: EditContext) -> bool:
    """Anything but Han characters and the commonest full-width marks."""
    return not _PLAIN_TEXT.fullmatch(context.source + context.edit.replacement)


def _changes_rare_character(context: EditContext) -> bool:
    """Rare characters, and Traditional ones that are intended."""
    is_common = is_common_simplified(context.source + context.edit.replacement)
    return not is_common and _is_traditional_intended(context)


def _changes_name(context: EditContext) -> bool:
    """A surname and given name, next to a title or a verb of naming."""
    return any(context.touches(*name.span()) for name in _NAME.finditer(context.text))


def _changes_punctuation_style(context: EditContext) -> bool:
    """Full stops, final marks, and the punctuation of fragments."""
    has_full_stop = "。" in context.source + context.edit.replacement
    is_style = context.is_in_fragment or not context.after or has_full_stop
    return context.rule == "punctuation" and is_style


def _completes_fragment(context: EditContext) -> bool:
    """Words added to headings, cells and list items."""
    return context.is_in_fragment and context.rule == "missing-word"


def _removes_reduplication(context: EditContext) -> bool:
    """Outside documentation, a doubled verb or adjective is a construction: 休息休息."""
    if context.rule != "repeated-word" or len(context.source) != 2 or context.is_marked_up:
        return False
    from jieba import posseg  # loading its dictionary takes a second

    tags, word = posseg.dt.word_tag_tab, context.source
    if tags.get(word) != "n":
        return str(tags.get(word, "")).startswith(("v", "a"))
    # The dictionary has one tag per word, and many verbs have the noun tag, so the context decides.
    before, after = context.before.removesuffix(word), context.after.removeprefix(word)
    is_in_compound = any(
        part in tags for part in (before[-1:] + word, word + after[:1]) if part != word
    )
    return not (is_in_compound or _NOUN_CONTEXT.search(before))


# The keys are the names that `--verbose` prints.
FILTERS: dict[str, EditFilter] = {
    "special-characters": _has_special_characters,
    "rare-character": _changes_rare_character,
    "name": _changes_name,
    "punctuation-style": _changes_punctuation_style,
    "fragment": _completes_fragment,
    "meaning": _changes_meaning,
    "reduplication": _removes_reduplication,
    "established-term": _changes_established_term,
}
