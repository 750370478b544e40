"""Characters that are mistyped or miswritten."""

from collections.abc import Iterator

from gecfix.languages.noise.corrupter import Corruption, sample_items
from gecfix.languages.zh.noise.resources import get_final_variants, get_fuzzy_pinyin, get_pinyin
from gecfix.languages.zh.noise.sentence import ChineseSentence, segment_words

_PARTICLES = {"的": "得得地", "地": "的的的的得", "得": "的的的的地"}


def has_plain_particle(text: str) -> bool:
    """Whether supposedly clean text has 的 for 地, and so would teach that it is right."""
    words = segment_words(text) if "的" in text else []
    return any(
        particle.text == "的"
        and verb.pos_tag in ("v", "p")
        and verb.text not in ("是", "有")
        and (manner.pos_tag in ("d", "ad", "z") or manner.text[-2:] == manner.text[-1] * 2)
        for manner, particle, verb in zip(words, words[1:], words[2:])
        if not manner.pos_tag.startswith("n")
    )


def replace_same_pinyin(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Use a character with the same syllable."""
    for character in sentence.sample_characters():
        yield from sentence.replace_from_options(
            character,
            sentence.resources.by_pinyin[get_pinyin(character.text)],
            sentence.resources.counts,
        )


def replace_near_pinyin(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Use a character whose syllable differs as in dialects (zh, z; n, ng)."""
    for character in sentence.sample_characters():
        options = sentence.resources.by_fuzzy_pinyin[get_fuzzy_pinyin(character.text)]
        different = [
            option for option in options if get_pinyin(option) != get_pinyin(character.text)
        ]
        yield from sentence.replace_from_options(character, different, sentence.resources.counts)


def replace_similar_final(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Use a frequent character whose final differs by one letter."""
    for character in sentence.sample_characters():
        options = sentence.resources.by_final_variant[
            sentence.rng.choice(get_final_variants(character.text))
        ]
        near = get_fuzzy_pinyin(character.text)
        different = [option for option in options if get_fuzzy_pinyin(option) != near]
        yield from sentence.replace_from_options(character, different, sentence.resources.counts)


def replace_similar_shape(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Use a character that looks similar."""
    for character in sentence.sample_characters():
        yield from sentence.replace_from_options(
            character, sentence.resources.shapes.get(character.text, ()), sentence.resources.counts
        )


def replace_confusable_character(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Use a listed confusion, or a character with the same final and component."""
    for character in sentence.sample_characters():
        options = sentence.resources.confusable_characters.get(character.text, ())
        yield from sentence.replace_from_options(
            character, options, sentence.resources.counts, 1 - (character.text == "的")
        )


def replace_homophone_word(sentence: ChineseSentence) -> Iterator[Corruption]:
    """The wrong word from a pinyin keyboard's list."""
    for word in sentence.words:
        if len(word.text) > 1:
            yield from sentence.replace_from_options(
                word,
                sentence.resources.by_pinyin[get_pinyin(word.text)],
                sentence.resources.word_counts,
            )


def replace_with_real_word(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Replace one character with a similar one so that the result is another real word."""
    resources = sentence.resources
    for word in sample_items(sentence.rng, sentence.words, 6):
        if len(word.text) == 2:
            first, second = word.text[0], word.text[1]
            options = [other + second for other in resources.list_similar_characters(first)]
            options += [first + other for other in resources.list_similar_characters(second)]
            yield from sentence.replace_from_options(word, options, resources.word_counts)


def swap_particle(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Confuse 的, 地 and 得."""
    for word in sentence.words:
        if word.text in _PARTICLES:
            yield word.replace(
                sentence.rng.choice(_PARTICLES[word.text]), 0.08 if word.text == "的" else 2
            )
        elif word.text[-1] in "地得" and word.pos_tag[0] in "vdz":
            yield word.replace(word.text[:-1] + "的", 0.3)


def replace_particle_with_de(sentence: ChineseSentence) -> Iterator[Corruption]:
    """的 for 地 or 得. Many people write every one of them so."""
    for word in sentence.words:
        if word.text in ("地", "得") or (word.text[-1] == "地" and word.pos_tag[0] in "dz"):
            yield word.replace(word.text[:-1] + "的", 0.4 if word.text == "得" else 1)


def repeat_word(sentence: ChineseSentence) -> Iterator[Corruption]:
    """Repeat a word, or one of its characters."""
    for word in sentence.words:
        if len(word.text) <= 2:
            # Reduplicating a verb, adjective or measure word is usually grammatical.
            yield word.replace(word.text * 2, 0.03 if word.pos_tag[0] in "vamq" else 1)
        if len(word.text) > 1:
            yield word.replace(
                sentence.rng.choice((word.text[0] + word.text, word.text + word.text[-1])), 0.4
            )
