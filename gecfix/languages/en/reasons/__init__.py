"""The reason for an English edit, from `reasons.toml` and the lexicon."""

from functools import partial

from gecfix.languages.en.lexicon import get_lemmas
from gecfix.languages.en.reasons.constructions import (
    explain_definiteness,
    explain_inflection,
    explain_number,
    explain_phrase,
    explain_verb_marker,
)
from gecfix.languages.en.reasons.nouns import explain_article, explain_noun, explain_preposition
from gecfix.languages.en.reasons.spelling import (
    explain_form,
    explain_misspelling,
    explain_non_word,
    explain_other_word,
)
from gecfix.languages.en.reasons.tokens import WordEdit
from gecfix.languages.en.reasons.verbs import (
    explain_agreement,
    explain_auxiliary,
    explain_verb_form,
)
from gecfix.languages.explanation import EditExcerpt, load_reason_table
from gecfix.messages import Message


def find_english_reason(excerpt: EditExcerpt) -> Message | None:
    """Return why the edit of `excerpt` is needed, or None if that is not known."""
    edit = WordEdit.from_excerpt(excerpt)
    # The first answer wins, so specific tests precede general ones.
    explainers = (
        _match_patterns,
        explain_noun,
        explain_agreement,
        explain_verb_form,
        _contrast_words,
        explain_auxiliary,
        explain_article,
        explain_preposition,
        explain_misspelling,
        explain_form,
        explain_phrase,
        explain_other_word,
        partial(_match_patterns, is_fallback=True),
        explain_definiteness,
        explain_number,
        explain_verb_marker,
        explain_inflection,
        explain_non_word,
    )
    return next(filter(None, (explain(edit) for explain in explainers)), None)


def _match_patterns(edit: WordEdit, *, is_fallback: bool = False) -> Message | None:
    before = "".join(f"{token} " for token in edit.before)
    after = " " + " ".join(edit.after)
    return load_reason_table("en").match_patterns(
        before, edit.source, edit.target, after, is_fallback=is_fallback
    )


def _contrast_words(edit: WordEdit) -> Message | None:
    table = load_reason_table("en")
    sources, targets = (
        [word, *get_lemmas(word, "V"), *get_lemmas(word, "N")]
        for word in (edit.source, edit.target)
    )
    contrasts = (table.contrast_words(source, target) for source in sources for target in targets)
    return next(filter(None, contrasts), None)
