"""English's closed word classes."""


def split_word_set(words: str) -> frozenset[str]:
    """Return the space-separated `words` as a set."""
    return frozenset(words.split())


ARTICLES = split_word_set("a an the")
CORE_PREPOSITIONS = split_word_set(
    "of in on at to for with from by about into during through over under between among after "
    "before without than as like since"
)
PREPOSITIONS = CORE_PREPOSITIONS | split_word_set("onto until towards toward within up out upon")
SUBJECT_PRONOUNS = split_word_set("i you he she it we they who")
OBJECT_PRONOUNS = split_word_set("me him her us them you it")
POSSESSIVE_DETERMINERS = split_word_set("my your his her its our their")
PRONOUNS = SUBJECT_PRONOUNS | OBJECT_PRONOUNS | POSSESSIVE_DETERMINERS
PRONOUNS |= split_word_set(
    "mine yours theirs whom whose which that what there myself yourself himself herself itself "
    "ourselves themselves"
)
BE_FORMS = split_word_set("am is are was were be been being")
HAVE_FORMS = split_word_set("have has had having")
AUXILIARIES = BE_FORMS | HAVE_FORMS | split_word_set("do does did will would can could")
MODALS = split_word_set("can cannot could will would shall should may might must")
DETERMINERS = ARTICLES | POSSESSIVE_DETERMINERS
DETERMINERS |= split_word_set(
    "this that these those some any many much few several each every no other another all both "
    "more most two three"
)
AGREEING = [
    set(group.split())
    for group in "am is are, was were, has have, do does, don't doesn't, isn't aren't, "
    "wasn't weren't, hasn't haven't, this these, that those, much many".split(", ")
]
