from random import Random

from gecfix.edits.candidate import Candidate
from gecfix.edits.edit import Edit
from gecfix.edits.words import split_word_texts, split_words
from gecfix.inference.windows import map_windows, split_windows

WORDS = "the a cat cats sat on mat can not cannot , . It's".split()


def propose_every_word(texts):
    assert all(sum(len(word) > 1 for word in split_word_texts(text)) <= 60 for text in texts)
    return [[Candidate([Edit(w.start, w.end, "x")]) for w in split_words(text)] for text in texts]


def test_windows_cover_each_word_once():
    rng = Random(3)
    for _ in range(50):
        sentence = " ".join(rng.choices(WORDS, k=rng.randrange(1, 400)))
        (candidates,) = map_windows(propose_every_word, [sentence])
        assert [(c.start, c.end) for c in candidates] == [w[1:] for w in split_words(sentence)]
    assert len(split_windows("字" * 500)) > 1


def test_later_windows_have_left_context():
    sentence = " ".join(["word"] * 200)
    windows = split_windows(sentence)[1:]
    assert windows
    assert all(sentence.count(" ", w.start, w.core_start) >= 25 for w in windows)
