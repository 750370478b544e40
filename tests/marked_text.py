"""Sentences with one inline `{source|replacement}` mark."""

import re

from gecfix.edits.edit import Edit


def parse_marked_sentence(marked):
    """Return the sentence of `marked` with its error, and the edit that corrects it."""
    match = re.search(r"\{(.*?)\|(.*?)\}", marked)
    sentence = marked[: match.start()] + match[1] + marked[match.end() :]
    return sentence, Edit(match.start(), match.start() + len(match[1]), match[2])
