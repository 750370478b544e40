from pathlib import Path

import pytest
from project_helpers import run_git, write_files

from gecfix.project.config import ConfigResolver
from gecfix.project.word_lists import append_word, read_word_list


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_append_word_preserves_encoding_and_newlines(tmp_path, encoding):
    path = tmp_path / "words"
    path.write_bytes("# Zoë’s words\r\none".encode(encoding))
    append_word(path, "café")
    assert path.read_bytes() == "# Zoë’s words\r\none\r\ncafé\r\n".encode(encoding)
    assert read_word_list(path) == ["one", "café"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, ".gecfix-words"),
        ({"sub/.gecfix-words": "", ".gecfix-words": ""}, "sub/.gecfix-words"),
        ({"sub/gecfix.toml": "", ".gecfix-words": ""}, "sub/.gecfix-words"),
        ({"gecfix.toml": "word-files = ['own']", "own": "", "sub/.gecfix-words": ""}, "own"),
    ],
)
def test_add_word_selects_word_list(project, files, expected):
    run_git("init")
    write_files(files)
    ConfigResolver().add_word(Path("sub/a.md"), "teh")
    assert Path(expected).read_text() == "teh\n"
    assert "teh" in ConfigResolver().get_settings(Path("sub/a.md")).words
