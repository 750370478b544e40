"""Decode files, and keep the encoding and byte order mark for writing them back."""

import codecs
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from gecfix.errors import GecfixError

MAX_FILE_SIZE = 10 * 2**20  # bytes; for a streamed file, the limit of one line
CHUNK_SIZE = 2**20  # bytes read at a time from a streamed file
_ENCODING_BY_BYTE_ORDER_MARK = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",  # starts with the UTF-16 mark, so it comes first
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    "\ufeff".encode("gb18030"): "gb18030",
}
_DETECTED_ENCODINGS = "ascii utf-8 utf-16-le utf-16-be gb18030 cp1252 big5 shift_jis euc-kr".split()


@dataclass(frozen=True)
class FileContents:
    """The bytes of a file or of one chunk of it, and their decoded text."""

    data: bytes
    text: str
    encoding: str
    byte_order_mark: bytes

    def encode(self, text: str) -> bytes:
        """Encode `text` with this file's encoding and byte order mark."""
        try:
            return self.byte_order_mark + text.encode(self.encoding)
        except UnicodeEncodeError as error:
            character = error.object[error.start]
            raise GecfixError(
                f"{self.encoding} cannot encode '{character}'; save the file as UTF-8"
            ) from error


def check_size(size: int, subject: str = "is") -> None:
    """Raise `GecfixError`, with a message that starts with `subject`, if `size` is too large."""
    if size > MAX_FILE_SIZE:
        raise GecfixError(
            f"{subject} larger than the limit of {MAX_FILE_SIZE // 2**20} MB; split it"
        )


def check_encoding(encoding: str) -> None:
    """Raise `GecfixError` unless `encoding` names a text encoding, which `hex` does not."""
    try:
        "a".encode(encoding)
    except LookupError, ValueError:
        raise GecfixError(
            f"unknown encoding '{encoding}'; try utf-8, utf-16, gb18030 or cp1252"
        ) from None


def decode(data: bytes, encoding: str | None = None) -> FileContents:
    """Decode the bytes of a text file.

    Args:
        data: The bytes. A byte order mark takes precedence over `encoding`.
        encoding: A codec name, or None to detect it.

    Raises:
        GecfixError: `data` is binary, or would not encode back to the same bytes.
    """
    byte_order_mark, encoding = _resolve_encoding(data, encoding)
    body = data[len(byte_order_mark) :]
    try:
        text = body.decode(encoding)
    except UnicodeError as error:
        raise GecfixError(f"not {encoding} text ({error}); give the right --encoding") from error
    if "\0" in text:
        raise GecfixError("contains a NUL character, so it is treated as a binary file")
    if text.encode(encoding, "replace") != body:
        raise GecfixError(f"{encoding} would not write it back byte for byte; save it as UTF-8")
    return FileContents(data, text, encoding, byte_order_mark)


def _resolve_encoding(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """Return the byte order mark of `data`, and the codec for the bytes after it."""
    for mark, mark_encoding in _ENCODING_BY_BYTE_ORDER_MARK.items():
        if data.startswith(mark):
            return mark, mark_encoding
    encoding = encoding or _detect_encoding(data)
    return b"", "utf-8" if codecs.lookup(encoding).name == "utf-8-sig" else encoding


def _detect_encoding(data: bytes) -> str:
    with suppress(UnicodeError):  # UTF-8 is the default, and skips the import of chardet
        if "\0" not in data.decode():
            return "utf-8"
    import chardet

    encoding = chardet.detect(
        data, include_encodings=_DETECTED_ENCODINGS, max_bytes=len(data), no_match_encoding=None
    )["encoding"]
    if encoding is None:
        raise GecfixError(
            "a binary file, or text in an unknown encoding; if it is text, give --encoding"
        )
    return encoding


def open_file(path: Path) -> IO[bytes]:
    """Open `path` for reading. Raise `GecfixError` for a device or a FIFO, which could block."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise GecfixError("not a regular file")
    return path.open("rb")


def read_whole(file: IO[bytes], encoding: str | None = None) -> FileContents:
    """Read at most `MAX_FILE_SIZE` bytes from `file`, and `decode` them with `encoding`."""
    data = file.read(MAX_FILE_SIZE + 1)
    check_size(len(data))
    return decode(data, encoding)


def read_chunks(file: IO[bytes], encoding: str | None) -> Iterator[tuple[FileContents, bool]]:
    """Decode a file of any size in chunks of whole lines.

    Args:
        file: A binary stream. All of it is validated before the first chunk is yielded.
        encoding: A codec name, or None to detect it from the first chunk that is not ASCII.

    Yields:
        Each chunk, and whether it is the last.
    """
    if not file.seekable() or file.tell():  # standard input cannot be read twice
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            copy.seek(0)
            yield from read_chunks(copy, encoding)
        return
    remaining_size = file.seek(0, os.SEEK_END)
    file.seek(0)
    if remaining_size <= CHUNK_SIZE:
        yield read_whole(file, encoding), True
        return
    samples = (data for data in _split_chunks(file, b"\n") if not data.isascii() or b"\0" in data)
    _, encoding = _resolve_encoding(next(samples, b""), encoding)
    newline = "\n".encode(encoding)
    for data in _split_chunks(file, newline):
        decode(data, encoding)
    for data in _split_chunks(file, newline):
        remaining_size -= len(data)
        yield decode(data, encoding), remaining_size <= 0
        if remaining_size <= 0:
            return
    raise GecfixError("truncated while gecfix ran, so it was left alone; run it again")


def _split_chunks(file: IO[bytes], newline: bytes) -> Iterator[bytes]:
    file.seek(0)
    data = b""
    while block := file.read(CHUNK_SIZE):
        data += block
        end = data.rfind(newline)
        while end > 0 and end % len(newline):  # the match straddles two code units
            end = data.rfind(newline, 0, end + len(newline) - 1)
        if end >= 0:
            yield data[: end + len(newline)]
            data = data[end + len(newline) :]
        check_size(len(data), "has a line")
    if data:
        yield data
