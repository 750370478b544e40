"""From the networks' outputs to candidates, with outputs that the tests construct."""

from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from gecfix.edits.edit import apply_edits
from gecfix.edits.tags import Tag
from gecfix.edits.words import PLACEHOLDER, split_words
from gecfix.inference.bart import DecodingRequest, Rewrite
from gecfix.inference.tagger import Tagger
from gecfix.inference.tagging import OTHER_WORD, Tagging
from gecfix.languages import LANGUAGES
from gecfix.languages.en.candidates import EnglishEngine
from gecfix.languages.en.lexicon import list_irregular_forms
from gecfix.languages.en.tagger_candidates import score_best_step
from gecfix.languages.instructgec import CandidateOptions, FlaggedSentence

WORDS = [
    *"a an A the the is I it's dogs' recieve old egg go can not Bob é 中 3 ' , . - ( \"".split(),
    PLACEHOLDER,
]


def build_clean_tagging(words):
    return Tagging(np.eye(len(Tag))[[0] * (len(words) + 1)], np.zeros(len(words) + 1))


def build_rewrite(words, output):
    ends = [*(word.end for word in split_words(output)), len(output) + 1]
    return Rewrite([w.text for w in words], output, split_words(output), ends, [-0.1] * len(ends))


def propose_candidates(sentence):
    """Run the engine on `sentence`, with a tagger that finds no error in any corrected text."""
    engine, tagger = EnglishEngine.__new__(EnglishEngine), Tagger.__new__(Tagger)
    tagger.config = SimpleNamespace(head="edit", flag_threshold=0.2)
    tagger.vocabulary_ids = dict.fromkeys(WORDS)
    tagger.tag_sentences = lambda sentences, **_: list(map(build_clean_tagging, sentences))
    engine.tagger, engine.language, engine.options = tagger, LANGUAGES["en"], CandidateOptions()
    engine.run_models = lambda _: {0: sentence}
    return engine([sentence.text])[0]


def join_randomly(rng, words):
    return "".join(word + rng.choice(("", " ", " ", " ")) for word in words).strip()


def generate_sentence(rng, numpy_rng):
    source = rng.choices(WORDS, k=rng.randint(1, 8))
    text = join_randomly(rng, source)
    words = split_words(text)
    positions = range(len(words) + 1)
    tags = numpy_rng.dirichlet([0.1] * len(Tag), len(positions))
    tags[0] = np.arange(len(Tag)) == Tag.KEEP
    options = ["a", "the", ",", ".", "-", "'", OTHER_WORD]
    predictions = [{at: {rng.choice(options): 0.9} for at in positions} for _ in range(2)]
    output = [w if rng.random() < 0.7 else rng.choice(WORDS) for w in source if rng.random() < 0.9]
    rewrite = rng.choice((build_rewrite(words, join_randomly(rng, output)), None))
    tagging = Tagging(tags, numpy_rng.random(len(positions)), *predictions)
    return FlaggedSentence(text, words, tagging, rewrite)


def test_any_model_output_gives_distinct_applicable_candidates():
    rng, numpy_rng = Random(0), np.random.default_rng(0)
    for _ in range(1000):
        sentence = generate_sentence(rng, numpy_rng)
        candidates = propose_candidates(sentence)
        outputs = [apply_edits(sentence.text, c.edits) for c in candidates]  # raises on overlap
        assert len(set(outputs)) == len(outputs)
        assert all(0 <= c.start <= c.end <= len(sentence.text) for c in candidates)
        assert all(-1 <= value <= 2 for c in candidates for value in c.features.values())


def test_nearby_changes_are_proposed_separately_and_together():
    text, output = "This red box fell.", "These red boxes fell."
    words = split_words(text)
    sentence = FlaggedSentence(
        text, words, build_clean_tagging(words), build_rewrite(words, output)
    )
    outputs = {apply_edits(text, candidate.edits) for candidate in propose_candidates(sentence)}
    assert outputs == {output, "These red box fell.", "This red boxes fell."}


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("teached", {"taught"}),
        ("swimmed", {"swam", "swum"}),
        ("tooths", {"teeth"}),
        ("stoped", set()),
    ],
)
def test_regularized_inflections_get_their_irregular_forms(word, expected):
    assert set(list_irregular_forms(word)) == expected


def test_only_a_definite_correction_sends_a_sentence_to_bart():
    def score(text, position, tag, predictions=None):
        words = split_words(text)
        tagging = build_clean_tagging(words)
        tagging.tags[position, [Tag.KEEP, tag]], tagging.gaps[-1] = (0.6, 0.4), 1
        tagging.replacements = {position: predictions} if predictions else {}
        return score_best_step(words, tagging)

    assert score("it works.", 1, Tag.CAPITAL) == 0.4
    assert score("batch size", 1, Tag.CAPITAL) == 0
    assert score("A cat.", 2, Tag.REPLACE, {"dog": 0.25, "hat": 0.2}) == 0.1
    assert score("A caat.", 2, Tag.REPLACE, {"dog": 0.25, "hat": 0.2}) == 0.4


def test_decoding_stops_only_once_bart_is_copying_after_the_last_flag():
    request = DecodingRequest([], [1, 2, 3, 4, 5, 6, 7, 8, 9, 10], min_stop_index=7)
    assert request.find_remainder([1, 2, 3, 4, 5]) == []
    assert request.find_remainder([1, 2, 3, 4, 5, 99, 7]) == []
    assert request.find_remainder([1, 2, 99, 3, 4, 5, 6, 7]) == [8, 9, 10]
    assert DecodingRequest([], [1, 2] * 6, min_stop_index=4).find_remainder([1, 2] * 3) == []
