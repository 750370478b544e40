"""English filters: edits that would change a deliberate choice of the author."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from gecfix.edits.edit import apply_edits
from gecfix.edits.words import PLACEHOLDER, split_word_texts
from gecfix.languages.en import lexicon
from gecfix.languages.en.articles import INDEFINITE, get_indefinite_article, may_be_spelled_out
from gecfix.languages.en.function_words import (
    ARTICLES,
    AUXILIARIES,
    DETERMINERS,
    MODALS,
    PREPOSITIONS,
    PRONOUNS,
)
from gecfix.languages.filters import EditContext, EditFilter
from gecfix.settings import CODE_SYNTAXES

_PLAIN_TEXT = re.compile(r"[A-Za-z ,.;?'-]*")
_ORDINARY_CASE = re.compile(r"[A-Za-z][a-z']*")
_IDENTIFIER_MARK = re.compile(rf"[/@#_+=&*^|\\~%$<>{PLACEHOLDER}]")
_FUNCTION_WORDS = PREPOSITIONS | PRONOUNS | AUXILIARIES | DETERMINERS
_FUNCTION_WORDS |= {"and", "so", "but", "if", "one", "when"}
_PARTICLES = PREPOSITIONS | DETERMINERS | {"back", "off", "down", "be"}
_DOUBLED_FOR_EMPHASIS = frozenset("very so no many much really long far bye ha".split())
_MIN_INTENDED_USES = 3  # uses in one document
_RARE_RANK = 8000  # a rank in the word list
_NEGATIONS = re.compile(
    r"\b(?:not|no|never|cannot|without|nor|hardly|barely|scarcely|unless)\b|n'?t\b(?<![aeiou]nt)"
)
_CONDITION = re.compile(r"(?:If|When|Unless|Given|For|Otherwise|By default)\b[^,]*, (?:also )?")
_EITHER_NUMBER = frozenset("data metadata media staff team committee".split())
_KEYWORDS = frozenset("with for if else while do in as from is not and or where on by".split())
_DIALECTS = [
    (re.compile(british), american)
    for british, american in (
        ("our", "or"),
        (r"([iy])s(?=e|ing|ation|able)", r"\1z"),
        (r"re(s?)$", r"er\1"),
        ("ll", "l"),
        ("ence", "ense"),
        ("ogue", "og"),
        ("[ao]e", "e"),
        ("mme", "m"),
        ("gement", "gment"),
        ("grey", "gray"),
        ("tise", "tice"),
        (r"(?<=learn|spell|dream)t$|(?<=burn|spel|leap)t$", "ed"),
        ("wards$", "ward"),
        ("amongst", "among"),
        ("whilst", "while"),
        ("artefact", "artifact"),
    )
]


@dataclass
class EditTokens:
    """An edit's source and target tokens, and the token on each side."""

    context: EditContext
    source: list[str]
    target: list[str]
    previous: str
    following: str

    @property
    def opens_sentence(self) -> bool:
        return not re.search(rf"[\w{PLACEHOLDER}]", self.context.before)

    @property
    def opens_clause(self) -> bool:
        """Whether a capital here says nothing about the word."""
        return self.opens_sentence or bool(re.search(r"[.?!:\"(—–]\W*$", self.context.before))

    @property
    def ends_sentence(self) -> bool:
        return not self.context.after.strip("\"')")


def _build_filter(check: Callable[[EditContext, EditTokens], bool]) -> EditFilter:
    def rejects(context: EditContext) -> bool:
        previous, following = (
            split_word_texts(context.before)[-1:],
            split_word_texts(context.after)[:1],
        )
        source, target = (
            split_word_texts(context.source),
            split_word_texts(context.edit.replacement),
        )
        words = EditTokens(context, source, target, "".join(previous), "".join(following))
        return bool(source or target) and check(context, words)

    return rejects


def _touches_identifier(context: EditContext, words: EditTokens) -> bool:
    """Part of a longer token, such as a name with a sigil or a dotted one."""
    if re.search(r"\w\.$", context.before) or re.match(r"\.\w", context.after):
        return True
    before = context.source[:1].isalpha() and _IDENTIFIER_MARK.match(context.before[-1:])
    return bool(before or (context.source[-1:].isalpha() and _IDENTIFIER_MARK.match(context.after)))


def _touches_jargon(context: EditContext, words: EditTokens) -> bool:
    """Mixed case, single letters, non-words that the document repeats, and new non-words."""
    kept = {word.lower() for word in words.target}
    for word in (word for word in words.source if word[0].isalpha()):
        lower = word.lower()
        if lower in context.statistics.dictionary or not _ORDINARY_CASE.fullmatch(word):
            return True
        if lower in kept or context.rule == "repeated-word":
            continue
        if len(word) == 1 and lower not in "ai":
            return True
        if not lexicon.is_known(word):
            # A repeated non-word is intended, unless it is a listed misspelling.
            use_count = context.statistics.stems[lower.removesuffix("'s").removesuffix("s")]
            is_intended = (
                use_count >= _MIN_INTENDED_USES - context.is_marked_up
                and lower not in lexicon.load_misspellings()
            )
            if not words.target or is_intended or _is_label(context, word):
                return True
    added = (word for word in words.target if word[0].isalpha() and word not in words.source)
    return not all(map(lexicon.is_known, added))


def _is_label(context: EditContext, word: str) -> bool:
    """An unknown word that is a whole link, or alone in italics, is the name of something."""
    return word in context.statistics.labels and word.lower() not in lexicon.load_misspellings()


def _changes_established_term(context: EditContext, words: EditTokens) -> bool:
    """A real word that documentation repeats before the same word."""
    if not context.is_marked_up or context.rule not in ("spelling", "word-choice"):
        return False
    word, pair_counts = context.source.lower(), context.statistics.word_pairs
    return lexicon.is_word(word) and pair_counts[word, words.following.lower()] > _MIN_INTENDED_USES


def _changes_name(context: EditContext, words: EditTokens) -> bool:
    """Names, and terms that the document capitalizes consistently."""
    for index, word in enumerate(words.source):
        if (
            not word[0].isupper()
            or word == "I"
            or word in words.target
            or context.rule == "repeated-word"
        ):
            continue
        capitalized_count = context.statistics.capitalized[word.removesuffix("s")]
        if (
            context.rule == "spelling"
            and word.lower() in lexicon.load_misspellings()
            and len(word) > 5
        ):
            continue
        if index == 0 and words.opens_clause:
            is_name = word in lexicon.load_names() and not lexicon.is_word(word)
            is_term = (
                capitalized_count > (context.statistics.words[word.lower()] - capitalized_count) / 2
            )
            if is_name or (is_term and word.lower() not in _FUNCTION_WORDS):
                return True
        elif word.lower() not in words.target or _is_capitalized_on_purpose(
            context, word, capitalized_count
        ):
            return True
    return False


def _is_capitalized_on_purpose(context: EditContext, word: str, count: int) -> bool:
    links = "(?:of |the |and )*"
    in_title = re.search(rf"[a-z,] [A-Z]\w* {links}$", context.before) or re.match(
        rf" {links}[A-Z]\w", context.after
    )
    term = (count > 1 or context.is_marked_up) and word.lower() not in _FUNCTION_WORDS
    term = term or count >= max(_MIN_INTENDED_USES, context.statistics.words[word.lower()] / 2)
    return bool(in_title or term or not lexicon.is_word(word))


def _changes_case_needlessly(context: EditContext, words: EditTokens) -> bool:
    """Case in fragments, after abbreviations, and of words that are usually lower case."""
    if context.rule != "capitalization":
        return False
    if words.target[-1].split("'")[0] == "I":  # with no word after it, i is a letter
        return words.target[-1] == "I" and not (
            words.following.isalpha() or words.previous == "and"
        )
    word, capital = words.source[-1], words.target[-1]
    if context.is_in_fragment or words.previous == PLACEHOLDER:
        return True
    if words.opens_sentence:  # in markup, such a sentence often continues one from before a block
        return (
            not word.islower() or context.is_marked_up or context.sentence.block.role != "paragraph"
        )
    if words.opens_clause:
        return not word.islower() or not re.search(r"\b[a-z]{4,}\. $", context.before)
    if not word.islower():
        return False
    ordinary = (
        lexicon.load_word_ranks().get(word, _RARE_RANK) < _RARE_RANK
        and capital not in lexicon.load_names()
    )
    is_intended = (
        context.statistics.words[word] - context.statistics.capitalized[capital.removesuffix("s")]
        >= 2 * _MIN_INTENDED_USES
    )
    return ordinary or is_intended


def _changes_meaning(context: EditContext, words: EditTokens) -> bool:
    """A sentence's only negation, a person's gender, "iff", or a repetition for emphasis."""
    source, target = context.source.lower(), context.edit.replacement.lower()
    if context.rule == "repeated-word":
        return source.strip() in _DOUBLED_FOR_EMPHASIS
    output = apply_edits(context.text, context.candidate.edits)
    is_negative, stays_negative = (
        bool(_NEGATIONS.search(t.lower())) for t in (context.text, output)
    )
    if source == "iff" or (context.rule != "spelling" and is_negative != stays_negative):
        return True
    changed = {*split_word_texts(source)} ^ {*split_word_texts(target)}
    return bool(changed & {"he", "him", "his"} and changed & {"she", "her"})


def _changes_punctuation_style(context: EditContext, words: EditTokens) -> bool:
    """Quotation marks, dashes, the serial comma, and how a sentence ends."""
    source, target = words.source, words.target
    if "'" in source + target or ("-" in source and " " in context.before[-1:] + context.after[:1]):
        return True
    if context.rule != "punctuation":
        return False
    if {*source, *target} == {","} and words.following in ("and", "or"):
        return not target or bool(re.search(r",(?: [^ ,]+){1,3}$", context.before))
    if words.ends_sentence and source:
        return (source, target) != (["."], ["?"]) or context.is_marked_up
    return not source and bool({words.previous, words.following} & set(",.;:!?-—–("))


def _changes_dialect(context: EditContext, words: EditTokens) -> bool:
    """British spelling to American, or the reverse."""
    if context.rule in ("agreement", "noun-number"):  # a final s can be an inflection
        return False
    source, target = context.source.lower(), context.edit.replacement.lower()
    return (
        source != target
        and len(source) > 3
        and lexicon.is_word(source)
        and _convert_to_american(source) == _convert_to_american(target)
    )


def _convert_to_american(word: str) -> str:
    for british, american in _DIALECTS:
        word = british.sub(american, word)
    return word


def _misjudges_article(context: EditContext, words: EditTokens) -> bool:
    """An indefinite article that contradicts the next word's sound, or precedes code."""
    noun = "".join(split_word_texts(context.after.lstrip("\"'( *"))[:1])
    article = "".join(words.target[-1:]).lower()
    # In a group, the article was chosen for the word as another edit leaves it.
    if article in INDEFINITE and len(context.candidate.edits) == 1:
        if PLACEHOLDER in noun or (len(noun) < 2 and not noun.isdigit()):
            return True
        if article == "a" and may_be_spelled_out(noun):
            return True
        if lexicon.is_known(noun) and get_indefinite_article(noun) not in (None, article):
            return True
    optional = not words.source or (not words.target and words.previous.lower() not in ARTICLES)
    return context.rule == "article" and PLACEHOLDER in noun and optional


def _guesses_number(context: EditContext, words: EditTokens) -> bool:
    """The number depends on something that the model does not see."""
    if context.rule != "agreement":
        return False
    source, subject = words.source[0].lower(), " ".join(context.before.lower().split()[-2:])
    if source in ("this", "these", "that", "those"):  # it may point at the sentence before
        return words.following.lower() in MODALS | PRONOUNS | set(",.;:?!")
    if words.previous.lower() in _EITHER_NUMBER or _may_be_name(context, words.previous):
        return True
    if PLACEHOLDER in context.before[-9:].rstrip().rpartition(" ")[2]:
        # A formula or a reference can name any number of things. Code mostly names one.
        return source in ("are", "were", "have") or context.syntax == "latex"
    rare = any(
        lexicon.load_word_ranks().get(word, _RARE_RANK) >= _RARE_RANK for word in subject.split()
    )
    return rare and context.statistics.singulars[subject] >= _MIN_INTENDED_USES


def _may_be_name(context: EditContext, subject: str) -> bool:
    """With no determiner, "Windows" or "Transformers" can be one thing or many."""
    if not re.fullmatch("[A-Z][a-z]+s", subject) or not lexicon.is_word(subject[:-1]):
        return False
    bare = not DETERMINERS & set(context.before.lower().split()[-2:])
    return bare and (context.is_marked_up or context.statistics.capitalized[subject[:-1]] > 0)


def _touches_keyword(context: EditContext, words: EditTokens) -> bool:
    """Between an article and a noun, a little word is a name: "the with block", "a for loop"."""
    named = (
        len(words.source) == 1
        and words.source[0] in _KEYWORDS
        and words.previous.lower() in ARTICLES
    )
    return named and words.following.isalpha() and words.following not in _FUNCTION_WORDS


def _drops_relative_pronoun(context: EditContext, words: EditTokens) -> bool:
    """Reference pages describe a thing with a noun phrase: "The error that was raised"."""
    dropped = (
        context.rule == "pronoun"
        and not words.target
        and words.source[0] in ("that", "which", "who")
    )
    return context.is_marked_up and dropped and words.previous.lower() not in _FUNCTION_WORDS


def _splits_word(context: EditContext, words: EditTokens) -> bool:
    """A real word is two only if one is a particle, as in "every day" and "set up"."""
    split = len(words.source) == 1 < len(words.target) and "".join(words.target) == words.source[0]
    has_particle = any(word.lower() in _PARTICLES for word in words.target)
    return split and not has_particle and lexicon.is_word(words.source[0])


def _assumes_subject(context: EditContext, words: EditTokens) -> bool:
    """Reference pages leave the subject out: "Returns the size", "If set, returns the size"."""
    if (
        context.rule not in ("agreement", "noun-number")
        or words.source[0].lower() in _FUNCTION_WORDS
    ):
        return False
    if _CONDITION.fullmatch(context.before):
        return "V" in lexicon.get_shared_pos_tags(
            words.source[0], words.target[0]
        ) and context.source.endswith("s")
    return words.opens_clause and context.rule == "agreement"


def _completes_fragment(context: EditContext, words: EditTokens) -> bool:
    """Articles, capitals and full stops added to headings, cells and list items."""
    if words.ends_sentence and not words.source:
        long_enough = context.text.count(" ") >= 5 and context.text[-1].islower()
        return (
            context.is_in_fragment
            or context.is_marked_up
            or context.rule != "punctuation"
            or not long_enough
        )
    if context.rule in ("spelling", "repeated-word"):
        return False
    if words.opens_sentence and (context.is_in_fragment or context.sentence.block.role == "item"):
        return len(words.source) != len(words.target) or context.rule == "verb-form"
    adds = not words.source and context.rule != "preposition"
    return context.is_in_fragment and (adds or context.rule in ("punctuation", "noun-number"))


def _has_special_characters(context: EditContext) -> bool:
    """Anything but letters and plain punctuation, which need no escape in any markup."""
    return not _PLAIN_TEXT.fullmatch(context.source + context.edit.replacement)


def _changes_comment_style(context: EditContext) -> bool:
    """Comments in source code omit articles and auxiliaries, and use words as technical terms."""
    if context.syntax not in CODE_SYNTAXES or context.edit.is_similar:
        return False
    if not context.source.strip():
        return context.rule not in ("preposition", "punctuation", "spacing")
    is_first_word = context.edit.start == 0
    return context.rule == "word-choice" or (
        is_first_word and context.rule not in ("spelling", "repeated-word", "article", "agreement")
    )


# The keys are the names that `--verbose` prints.
FILTERS: dict[str, EditFilter] = {
    "special-characters": _has_special_characters,
    "identifier": _build_filter(_touches_identifier),
    "jargon": _build_filter(_touches_jargon),
    "established-term": _build_filter(_changes_established_term),
    "name": _build_filter(_changes_name),
    "case-convention": _build_filter(_changes_case_needlessly),
    "meaning": _build_filter(_changes_meaning),
    "punctuation-style": _build_filter(_changes_punctuation_style),
    "dialect": _build_filter(_changes_dialect),
    "article-sound": _build_filter(_misjudges_article),
    "fragment": _build_filter(_completes_fragment),
    "unknown-number": _build_filter(_guesses_number),
    "keyword": _build_filter(_touches_keyword),
    "relative-pronoun": _build_filter(_drops_relative_pronoun),
    "split-word": _build_filter(_splits_word),
    "implied-subject": _build_filter(_assumes_subject),
    "comment-style": _changes_comment_style,
}
