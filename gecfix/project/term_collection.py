"""Find a project's own terms, to seed its word list."""

import re
from collections import Counter
from collections.abc import Iterable

from gecfix.checker import CheckJob
from gecfix.errors import GecfixError
from gecfix.languages import detect_language
from gecfix.languages.base import Language
from gecfix.markup.readers import read_prose
from gecfix.markup.sentences import split_sentences

MIN_TERM_COUNT = 3  # occurrences in prose; a typo is seldom repeated this often
_WORD = re.compile(r"(?<![\w'’])[^\W\d_]{3,40}(?!\w|['’]t)")


def collect_terms(jobs: Iterable[CheckJob]) -> list[str]:
    """Return the sorted lower-case words that the prose of `jobs` repeats and no lexicon has.

    A text that cannot be parsed is skipped.
    """
    source_counts, prose_counts = Counter[str](), Counter[str]()
    supported_counts = Counter[tuple[Language, str]]()
    for job in jobs:
        try:
            blocks = read_prose(job.text, job.syntax).blocks
        except GecfixError:
            continue
        source_counts.update(_WORD.findall(job.text.lower()))
        for sentence in (sentence for block in blocks for sentence in split_sentences(block)):
            text = sentence.mapped_text.text
            words = _WORD.findall(text.lower())
            prose_counts.update(words)
            if language := detect_language(text, sentence.block.mapped_text.text):
                supported_counts.update((language, word) for word in words)
    return sorted(
        word
        for (language, word), count in supported_counts.items()
        if count >= MIN_TERM_COUNT
        and language.is_project_term(word, occurs_in_code=source_counts[word] > prose_counts[word])
    )
