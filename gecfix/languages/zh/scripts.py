"""Simplified and Traditional Chinese characters."""

from functools import cache


def is_common_simplified(text: str) -> bool:
    """Return whether `text` is in GB 2312, which has no rare or Traditional characters."""
    return len(text.encode("gb2312", "ignore")) == 2 * len(text)


@cache
def get_script_sign(character: str) -> int:
    """Return 1 if `character` is only Simplified, -1 if only Traditional, and otherwise 0."""
    return is_common_simplified(character) - bool(character.encode("big5", "ignore"))


@cache
def simplify_character(character: str) -> str:
    """Return the common Simplified form of `character`, or itself if there is none."""
    if is_common_simplified(character):
        return character
    from opencc import OpenCC

    plain: str = OpenCC("t2s").convert(character)
    return plain if is_common_simplified(plain) else character
