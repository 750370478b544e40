import codecs
from pathlib import Path

import pytest
from project_helpers import FIXED_TEXT, ORIGINAL_TEXT, assert_error, list_findings

from gecfix.files import decoding


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("byte_order_mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
        (b"", "utf-16-le"),
        (b"", "cp1252"),
    ],
)
def test_fix_preserves_encoding_and_newlines(model, gecfix, byte_order_mark, encoding, newline):
    original, expected = (
        byte_order_mark + text.replace("\n", newline).encode(encoding)
        for text in (ORIGINAL_TEXT, FIXED_TEXT)
    )
    Path("a.txt").write_bytes(original)
    assert gecfix("fix").exit_code == 0
    assert Path("a.txt").read_bytes() == expected
    assert gecfix("fix", "-", input=original).stdout_bytes == expected


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("这个问提很难。", "gbk"),
        ("我们明天去学校上课。\n", "gbk"),
        ("请用 Python 解决这个问提，然后告诉我们。\n", "gbk"),
        ("It’s a apple.", "cp1252"),
        ("I don’t see teh end.", "cp1252"),
        ("It’s teh naïve résumé’s end — “yes”.", "cp1252"),
        ("A line.\n" * 50_000 + "It’s a apple.", "cp1252"),
        ("이것은 새로운 파일입니다.", "euc-kr"),
        ("這個問題很難。", "big5"),
        ("これは新しいファイルです。", "shift_jis"),
        ("One\x0cpage\x1a", "utf-8"),
    ],
    ids=lambda value: value[:20],
)
def test_decode_detects_encoding(text, encoding):
    assert decoding.decode(text.encode(encoding)).text == text


def test_cp1252_apostrophe_does_not_hide_finding(model, gecfix):
    Path("a.txt").write_bytes(b"It\x92s a apple.")
    assert list_findings(gecfix) == ["a.txt article"]


def test_korean_file_never_reaches_model(model, gecfix):
    Path("a.txt").write_bytes("이것은 새로운 파일입니다.\n".encode("euc-kr"))
    assert (list_findings(gecfix), model.seen) == ([], [])


@pytest.mark.parametrize("encoding", ["hex", "rot13", "zlib", "undefined", "klingon"])
def test_non_text_encoding_is_rejected(model, gecfix, encoding):
    Path("a.txt").write_text(ORIGINAL_TEXT)
    assert_error(gecfix("check", "--encoding", encoding), f"unknown encoding '{encoding}'")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_large_lines_file_is_streamed(model, gecfix, monkeypatch, encoding):
    # In UTF-16, the bytes of a line feed straddle U+0A05 and U+0100.
    text = "It is teh end.\r\nFine.\n" * 30 + "The café’s owner ate a egg.\n" * 9
    text += "" if encoding == "cp1252" else "\u0a05\u0100\n" * 40
    data, path = text.encode(encoding), Path("a.txt")
    path.write_bytes(data)
    commands = [("check", "--output-format", name) for name in ("full", "json", "m2")]
    unstreamed = [gecfix(*command, "--syntax", "lines").stdout for command in commands]
    monkeypatch.setattr(decoding, "CHUNK_SIZE", 128)
    monkeypatch.setattr(decoding, "MAX_FILE_SIZE", 300)
    assert [gecfix(*command, "--syntax", "lines").stdout for command in commands] == unstreamed

    expected = text.replace("teh", "the").replace("a egg", "an egg").encode(encoding)
    assert gecfix("fix", "--syntax", "lines", "-", input=data).stdout_bytes == expected
    assert "Made 39 edits in 1 of 1 file" in gecfix("fix", "--syntax", "lines").stderr
    assert path.read_bytes() == expected
    gecfix("undo")
    assert path.read_bytes() == data

    check = ("check", "--syntax", "lines", "--baseline", "baseline.json")
    assert gecfix(*check, "--update-baseline").exit_code == gecfix(*check).exit_code == 0
    path.write_bytes(("It is teh end.\n" + text).encode(encoding))
    assert "1 finding" in gecfix(*check).stderr


@pytest.mark.parametrize(("tail", "message"), [(b"\0", "binary"), (b"a" * 400, "a line larger")])
def test_streamed_file_is_validated_before_checking(model, gecfix, monkeypatch, tail, message):
    monkeypatch.setattr(decoding, "CHUNK_SIZE", 128)
    monkeypatch.setattr(decoding, "MAX_FILE_SIZE", 300)
    Path("a.txt").write_bytes(b"It is teh end.\n" * 50 + tail)
    result = gecfix("fix", "--syntax", "lines")
    assert_error(result, message)
    assert (result.stdout, model.seen) == ("", [])
