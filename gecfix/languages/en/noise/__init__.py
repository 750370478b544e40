"""English noise: the errors of learners and of native writers."""

from collections.abc import Callable, Iterable
from pathlib import Path

from gecfix.languages.en.noise import orthography, phrases, verbs, wording
from gecfix.languages.en.noise.resources import EnglishResources
from gecfix.languages.en.noise.sentence import EnglishSentence
from gecfix.languages.noise.corrupter import Corrupter, Corruption
from gecfix.languages.noise.ngram_counts import NgramCounts

# The keys are the names in a recipe's `mix`.
KINDS: dict[str, Callable[[EnglishSentence], Iterable[Corruption]]] = {
    "missing_article": phrases.delete_article,
    "extra_article": phrases.insert_article,
    "wrong_determiner": phrases.replace_determiner,
    "noun_number": phrases.change_noun_number,
    "wrong_preposition": phrases.replace_preposition,
    "missing_preposition": phrases.delete_preposition,
    "extra_preposition": phrases.insert_preposition,
    "pronoun": phrases.corrupt_pronoun,
    "derivation": phrases.change_derivation,
    "sound_alike": phrases.replace_homophone,
    "repeated_word": phrases.repeat_word,
    "extra_word": phrases.insert_leftover_word,
    "missing_word": phrases.delete_function_word,
    "word_order": phrases.swap_words,
    "agreement": verbs.break_agreement,
    "verb_form": verbs.change_verb_form,
    "auxiliary": verbs.corrupt_auxiliary,
    "tense": verbs.change_tense,
    "modal": verbs.corrupt_modal,
    "aspect": verbs.change_aspect,
    "linking_word": wording.corrupt_conjunction,
    "function_word": wording.replace_function_word,
    "stray_word": wording.insert_function_word,
    "plain_word": wording.replace_with_generic_word,
    "similar_word": wording.replace_with_similar_word,
    "missing_phrase": wording.delete_function_phrase,
    "missing_comma": orthography.delete_comma,
    "extra_comma": orthography.insert_comma,
    "sentence_break": orthography.corrupt_sentence_boundary,
    "apostrophe": orthography.corrupt_apostrophe,
    "capitalization": orthography.change_case,
    "compound": orthography.corrupt_compound,
    "hyphen": orthography.delete_hyphens,
    "spelling": orthography.misspell_word,
}


def create_corrupter(
    ngram_counts: NgramCounts, confusion_directory: Path | None
) -> Corrupter[EnglishSentence]:
    """Build the corrupter from `ngram_counts` and the misspellings in `confusion_directory`."""
    resources = EnglishResources(ngram_counts.words, confusion_directory)
    return Corrupter(
        parse_sentence=lambda text, rng: EnglishSentence(text, rng, resources),
        kinds=KINDS,
        count_words=lambda text: text.count(" ") + 1,
        ngram_counts=ngram_counts,
        split_clauses=orthography.split_clauses,
    )
