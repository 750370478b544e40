"""Errors of agreement, verb form and tense."""

from collections.abc import Iterator

from gecfix.languages.en.function_words import split_word_set
from gecfix.languages.en.noise.sentence import (
    BE,
    HAVE,
    MODALS,
    PREPOSITIONS,
    SUBJECTS,
    EnglishSentence,
    get_inflections,
)
from gecfix.languages.noise.corrupter import Corruption

_AGREEMENT = {
    "is": "are",
    "are": "is",
    "was": "were",
    "were": "was",
    "has": "have",
    "have": "has",
    "does": "do",
    "do": "does",
    "doesn't": "don't",
    "don't": "doesn't",
    "isn't": "aren't",
    "aren't": "isn't",
    "wasn't": "weren't",
    "hasn't": "haven't",
}
_AUXILIARY_FORMS = {
    "be": "is being been are",
    "been": "be being",
    "being": "be been to_be",
    "having": "have to_have",
    "to be": "being be",
    "to have": "having have",
    "to do": "doing do",
    "doing": "do",
}
_PRESENT = {
    "was": "is",
    "were": "are",
    "had": "have has",
    "did": "do",
    "didn't": "don't doesn't",
    "could": "can",
    "couldn't": "can't",
    "would": "will",
    "wasn't": "isn't",
    "had been": "was has_been",
}
_MODALS = {
    "can": "could could may will",
    "will": "would would would can shall",
    "would": "will will will could should",
    "could": "can can can would",
    "should": "would shall",
    "may": "can maybe",
    "might": "can may maybe",
    "won't": "don't wouldn't",
    "can't": "couldn't don't",
    "have to": "must_to",
    "must": "must_to have",
}
_PAST_TIME = split_word_set("yesterday ago last when then after once")


def _iterate_verbs(sentence: EnglishSentence) -> Iterator[tuple[int, str, dict[str, str]]]:
    for index, word in sentence:
        if sentence.get_pos_tag(index) == "VERB":
            inflections = get_inflections(word, "VERB")
            if inflections.keys() >= {"VB", "VBZ", "VBD", "VBG"}:
                yield index, word, inflections


def break_agreement(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Change the number of a finite verb."""
    for index, word in sentence:
        if word in _AGREEMENT and sentence.get_previous_word(index) not in MODALS | {"to"}:
            yield sentence.replace(
                index, _AGREEMENT[word], 0.3 if sentence.get_previous_word(index) in SUBJECTS else 1
            )
    for index, word, verb in _iterate_verbs(sentence):
        if word == verb["VBZ"]:
            yield sentence.replace(index, verb["VB"], 2)
        elif (
            word == verb["VB"]
            and index
            and sentence.get_previous_word(index) not in MODALS | {"to"}
        ):
            yield sentence.replace(
                index, verb["VBZ"], 0.3 if sentence.get_previous_word(index) in SUBJECTS else 1
            )


def change_verb_form(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Confuse the infinitive, gerund and participles, or regularize a past form."""
    yield from sentence.replace_from_table(_AUXILIARY_FORMS, 0.5)
    for index, word, verb in _iterate_verbs(sentence):
        before = sentence.get_previous_word(index)
        base, third, past, gerund = verb["VB"], verb["VBZ"], verb["VBD"], verb["VBG"]
        if word == gerund:
            probability = 1.5 if before in PREPOSITIONS else 1
            yield sentence.replace(
                index, sentence.choose_word(f"{base} {base} {base} to_{base}"), probability
            )
            if before in ("for", "of", "in", "at") and before == sentence.get_word(index - 1):
                yield sentence.replace(index - 1, f"to {base}", 1, 2)
        elif word == base and sentence.get_word(index - 1) == "to":
            yield sentence.replace(
                index - 1, sentence.choose_word(f"{gerund} {base} {base} for_{gerund}"), 0.7, 2
            )
            yield sentence.replace(
                index, sentence.choose_word(f"{gerund} {gerund} {past} {third}"), 0.4
            )
        elif word == base and before in MODALS:
            yield sentence.replace(
                index, sentence.choose_word(f"to_{base} {past} {past} {third} {gerund}"), 0.7
            )
        elif word == verb["VBN"] and before in BE | HAVE:
            yield sentence.replace(
                index, sentence.choose_word(f"{base} {base} {base} {past} {gerund}")
            )
        elif word == verb["VBN"] and before not in SUBJECTS:
            yield sentence.replace(index, sentence.choose_word(f"{base} {base} {gerund}"), 0.3)
        elif word == base and index:
            yield sentence.replace(index, sentence.choose_word(f"{gerund} {gerund} to_{base}"), 0.3)
        if word in (past, verb["VBN"]) and word != base and not word.endswith("ed"):
            yield sentence.replace(
                index, sentence.choose_word(f"{base.removesuffix('e')}ed {past} {verb['VBN']}"), 0.8
            )


def corrupt_auxiliary(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Drop an auxiliary, or add "be" before a main verb."""
    for index, word in sentence:
        if word in ("am", "is", "are", "was", "were", "be", "been"):
            yield sentence.delete(index, 0.7)
        elif (
            word in ("have", "has", "will", "would", "do")
            and sentence.get_pos_tag(index + 1) == "VERB"
        ):
            yield sentence.delete(index, 0.4)
        elif word in ("i'm", "it's", "i've", "i'd"):
            yield sentence.replace(index, word.split("'")[0], 0.5)
    for index, word, verb in _iterate_verbs(sentence):
        subject = sentence.get_word(index - 1)
        if subject in SUBJECTS or sentence.get_pos_tag(index - 1) == "NOUN":
            plural = subject in ("we", "you", "they") or subject.endswith("s")
            be = "am" if subject == "i" else "are" if plural else "is"
            yield sentence.insert(index, "was" if word == verb["VBD"] else be, 0.4)
        elif subject in MODALS:
            yield sentence.insert(index, "be", 0.2)


def change_tense(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Change a tense, only where the rest of the sentence shows the time."""
    pasts = [
        sentence.replace(index, sentence.choose_word(_PRESENT[word]))
        for index, word in sentence
        if word in _PRESENT
    ]
    presents = []
    for index, word, verb in _iterate_verbs(sentence):
        before = sentence.get_previous_word(index)
        if word == verb["VBD"] != verb["VB"] and before not in BE | HAVE:
            erroneous = "{VB} {VB} {VB} {VB} {VBZ} have_{VBN}".format(**verb)
            pasts.append(sentence.replace(index, sentence.choose_word(erroneous)))
        elif word in (verb["VB"], verb["VBZ"]) and before in SUBJECTS:
            presents.append(
                sentence.replace(
                    index, sentence.choose_word("{VBD} {VBD} will_{VB}".format(**verb)), 0.3
                )
            )
    if len(pasts) > 1 or _PAST_TIME.intersection(sentence.lower):
        yield from pasts
    if {"since", "for", "ever", "never", "years"}.intersection(sentence.lower):
        yield from sentence.replace_from_table({"have been": "am are was", "has been": "is was"})
    if not pasts:
        presents += sentence.replace_from_table(
            {"is": "was", "are": "were", "will": "would", "can": "could"}, 0.15
        )
        yield from presents if len(presents) > 1 else ()
    yield from sentence.replace_from_table(
        {"would like": "will_like like", "would be": "will_be"}, 0.4
    )


def corrupt_modal(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Replace, drop or add a modal verb."""
    yield from sentence.replace_from_table(_MODALS, 0.7)
    for index, word in sentence:
        if word in ("will", "would", "can", "could") and sentence.get_previous_word(index) not in (
            "",
            ",",
        ):
            yield sentence.delete(index, 0.5)
    for index, word, verb in _iterate_verbs(sentence):
        if word in (verb["VB"], verb["VBZ"]) and sentence.get_word(index - 1) in SUBJECTS:
            conditional = {"if", "when", "until", "unless"} & set(sentence.lower[:index][-4:])
            erroneous = f"{sentence.choose_word('will will would can')} {verb['VB']}"
            yield sentence.replace(index, erroneous, 1 if conditional else 0.15)


def change_aspect(sentence: EnglishSentence) -> Iterator[Corruption]:
    """Confuse the perfect, progressive and simple tenses."""
    for index, word, verb in _iterate_verbs(sentence):
        auxiliary, base, past = sentence.get_word(index - 1), verb["VB"], verb["VBD"]
        if word == verb["VBN"] and auxiliary in ("have", "has", "had"):
            erroneous = sentence.choose_word(
                f"{past} {past} {word} {base} had_{word} have_{word} is_{word}"
            )
            yield sentence.replace(index - 1, erroneous, 1, 2)
        elif word == verb["VBG"] and auxiliary in ("am", "is", "are", "was", "were"):
            simple = {"is": verb["VBZ"], "am": base, "are": base}.get(auxiliary, past)
            yield sentence.replace(index - 1, simple, 0.5, 2)
        elif auxiliary in SUBJECTS or sentence.get_pos_tag(index - 1) == "NOUN":
            be = "am" if auxiliary == "i" else "is" if word == verb["VBZ"] else "are"
            if word in (base, verb["VBZ"]):
                yield sentence.replace(index, f"{be} {verb['VBG']}", 0.2)
            elif word == past:
                erroneous = sentence.choose_word(
                    "was_{VBG} had_{VBN} have_{VBN} has_{VBN}".format(**verb)
                )
                yield sentence.replace(index, erroneous, 0.2)
    yield from sentence.replace_from_table(
        {"have been": "are were been", "has been": "is was been"}, 0.7
    )
    yield from sentence.replace_from_table({"have": "had", "has": "had", "had": "have has"}, 0.2)
