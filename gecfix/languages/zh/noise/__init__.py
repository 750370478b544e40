"""Chinese noise: the errors of learners and of pinyin input methods."""

from collections.abc import Callable, Iterable
from pathlib import Path

from gecfix.languages.noise.corrupter import Corrupter, Corruption
from gecfix.languages.noise.ngram_counts import NgramCounts
from gecfix.languages.zh.noise import spelling, structure, wording
from gecfix.languages.zh.noise.resources import ChineseResources
from gecfix.languages.zh.noise.sentence import ChineseSentence
from gecfix.languages.zh.segmentation import load_word_frequencies

# The keys are the names in a recipe's `mix`.
KINDS: dict[str, Callable[[ChineseSentence], Iterable[Corruption]]] = {
    "same_pinyin": spelling.replace_same_pinyin,
    "near_pinyin": spelling.replace_near_pinyin,
    "slurred_pinyin": spelling.replace_similar_final,
    "similar_shape": spelling.replace_similar_shape,
    "twin": spelling.replace_confusable_character,
    "input_method": spelling.replace_homophone_word,
    "real_word": spelling.replace_with_real_word,
    "particle": spelling.swap_particle,
    "plain_particle": spelling.replace_particle_with_de,
    "doubled": spelling.repeat_word,
    "measure_word": wording.corrupt_measure_word,
    "function_word": wording.replace_function_word,
    "word_choice": wording.replace_with_synonym,
    "kindred_word": wording.replace_with_related_word,
    "common_word": wording.replace_with_common_word,
    "clipped_word": wording.truncate_word,
    "missing_word": wording.delete_function_word,
    "missing_content": wording.delete_content_word,
    "missing_character": wording.delete_character,
    "extra_word": wording.insert_function_word,
    "stray_word": wording.insert_unrelated_word,
    "padding": wording.insert_redundant_word,
    "extra_character": wording.expand_character,
    "missing_link": wording.delete_connective,
    "word_order": structure.swap_words,
    "misplaced": structure.move_adverbial,
    "missing_comma": structure.delete_comma,
    "punctuation": structure.corrupt_punctuation,
    "list_comma": structure.replace_list_comma,
}


def create_corrupter(
    ngram_counts: NgramCounts, confusion_directory: Path | None
) -> Corrupter[ChineseSentence]:
    """Build the corrupter from `ngram_counts` and the confusion sets in `confusion_directory`."""
    resources = ChineseResources(ngram_counts.words, load_word_frequencies(), confusion_directory)
    return Corrupter(
        parse_sentence=lambda text, rng: ChineseSentence(text, rng, resources),
        kinds=KINDS,
        count_words=len,
        ngram_counts=ngram_counts,
        has_error=spelling.has_plain_particle,
    )
