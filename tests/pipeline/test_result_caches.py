from concurrent.futures import ThreadPoolExecutor

from project_helpers import MIXED_TEXT

from gecfix import Checker
from gecfix.edits.edit import Edit
from gecfix.pipeline.cache import Cache


def test_only_new_sentences_reach_model_at_any_level(model):
    Checker().check(MIXED_TEXT + MIXED_TEXT)
    assert len(model.seen) == 5  # three sentences, and two of them again after correction
    assert len(Checker(level="thorough").check(MIXED_TEXT + "This is new.")) == 3
    assert model.seen[5:] == ["This is new.", "It depends on you."]
    Checker(no_cache=True).check(MIXED_TEXT)
    assert len(model.seen) == 12


def test_damaged_cache_is_rebuilt(model, project):
    expected = Checker().check(MIXED_TEXT)
    paths = list(project.parent.glob("cache/results/*.sqlite"))
    assert len(paths) == 2
    for damage in (
        lambda data: data.replace(b"the", b"thx"),
        lambda data: data[:5000],
        lambda _: b"junk" * 999,
    ):
        for path in paths:
            path.write_bytes(damage(path.read_bytes()))
        assert Checker().check(MIXED_TEXT) == expected
    model.seen.clear()
    assert (Checker().check(MIXED_TEXT), model.seen) == (expected, [])


def test_unchanged_text_is_parsed_only_if_settings_differ(model, monkeypatch):
    expected = Checker().check(MIXED_TEXT)
    assert Checker(words=["teh"]).check(MIXED_TEXT) == expected[1:]
    monkeypatch.setattr("gecfix.pipeline.analysis.read_prose", None)
    assert Checker(output_format="json").check(MIXED_TEXT) == expected


def test_cache_is_bounded_and_shared(model):
    def open_cache(origin):
        return Cache("test", list[Edit], origin, max_entries=50)

    def fill_cache(worker):
        for batch in range(10):
            open_cache("model").put_many(
                {f"{worker} {batch} {n}": [Edit(0, n, "x")] for n in range(5)}
            )

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fill_cache, range(4)))
    keys = [f"{worker} {batch} {n}" for worker in range(4) for batch in range(10) for n in range(5)]
    kept = open_cache("model").get_many(keys)
    assert len(kept) == 50
    assert all(edits == [Edit(0, int(key[-1]), "x")] for key, edits in kept.items())
    assert open_cache("another model").get_many(keys) == {}
