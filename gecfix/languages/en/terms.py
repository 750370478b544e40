"""Tell a project's term from an ordinary English word and from a typo."""

from rapidfuzz.distance import OSA

from gecfix.languages.en import lexicon


def is_project_term(word: str, occurs_in_code: bool) -> bool:
    """Return whether `word` is unknown, and either `occurs_in_code` or is no likely typo."""
    if not word.isascii() or lexicon.is_known(word) or word in lexicon.load_misspellings():
        return False
    return occurs_in_code or all(
        OSA.distance(word, other) > 1 for other in lexicon.find_similar_words(word)
    )
