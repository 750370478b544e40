"""The ZIP archive of a Word file: its limits, its relationships, and copies with new parts."""

import copy
import io
import posixpath
import re
import shutil
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from urllib.parse import unquote

from gecfix.errors import GecfixError
from gecfix.word.xml_tree import XmlPart

MAX_ARCHIVE_SIZE = 200 * 2**20  # bytes of the file, which are mostly images
MAX_EXPANDED_SIZE = 2**30  # bytes of all members after decompression
MAX_XML_SIZE = 50 * 2**20  # bytes of the parts that are parsed
MAX_MEMBER_COUNT = 20_000
_COMPOUND_FILE_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_ENCRYPTED_FLAG = 0x1


class Archive:
    """An Open Packaging Conventions archive.

    Args:
        data: The bytes of the file.

    Raises:
        GecfixError: The archive is damaged, encrypted or too large.
    """

    def __init__(self, data: bytes) -> None:
        _check_size(len(data), MAX_ARCHIVE_SIZE, "is")
        if data.startswith(_COMPOUND_FILE_SIGNATURE):
            raise GecfixError(
                "an encrypted Word file, or one in the .doc format; "
                "save a copy as .docx without a password"
            )
        with _explain_archive_errors():
            self._zip_file = zipfile.ZipFile(io.BytesIO(data))
        members = self._zip_file.infolist()
        if len(members) > MAX_MEMBER_COUNT:
            raise GecfixError(f"has more archive members than the limit of {MAX_MEMBER_COUNT:,}")
        _check_size(sum(m.file_size for m in members), MAX_EXPANDED_SIZE, "expands to a size")
        if any(member.flag_bits & _ENCRYPTED_FLAG for member in members):
            raise GecfixError("an encrypted archive; save a copy as .docx without a password")
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise GecfixError("a damaged Word file: a member has an unsupported compression method")
        self._members = {_normalize_name(member.filename): member for member in members}
        if len(self._members) < len(members):
            raise GecfixError("a damaged Word file: two archive members have the same name")
        self._parsed_size = 0

    def read_part(self, name: str) -> XmlPart:
        """Parse the member `name`. Raise `GecfixError` if it is missing or malformed."""
        if not (member := self._members.get(_normalize_name(name))):
            raise GecfixError(f"a damaged Word file: the part {name!r} is missing")
        self._parsed_size += member.file_size
        _check_size(self._parsed_size, MAX_XML_SIZE, "has XML")
        with _explain_archive_errors(), self._zip_file.open(member) as file:
            data = file.read(member.file_size + 1)  # the size argument bounds decompression
        return XmlPart(member.filename, data)

    def read_relationships(self, source_name: str) -> dict[str, list[str]]:
        """Return the existing parts that the part `source_name` refers to, by relationship type.

        A type is the last component of its URI, such as "header". The name "" is the package.
        """
        directory, filename = posixpath.split(source_name)
        name = posixpath.join(directory, "_rels", f"{filename}.rels")
        if _normalize_name(name) not in self._members:
            return {}
        targets: dict[str, set[str]] = {}
        for relationship in self.read_part(name).root.children:
            attributes = relationship.attributes
            target = posixpath.join("/", directory, attributes.get("Target", ""))
            member = self._members.get(_normalize_name(posixpath.normpath(target)))
            if member and attributes.get("TargetMode") != "External":
                relationship_type = attributes.get("Type", "").rpartition("/")[2]
                targets.setdefault(relationship_type, set()).add(member.filename)
        return {key: sorted(names, key=_get_sort_key) for key, names in targets.items()}

    def replace_members(self, replacements: Mapping[str, bytes]) -> bytes:
        """Return a copy of the archive in which `replacements` has the new bytes, by member name.

        Every member keeps its position, timestamp and compression method.
        """
        output = io.BytesIO()
        with _explain_archive_errors(), zipfile.ZipFile(output, "w") as target:
            target.comment = self._zip_file.comment
            for member in self._zip_file.infolist():
                if member.filename in replacements:
                    target.writestr(copy.copy(member), replacements[member.filename])
                    continue
                with self._zip_file.open(member) as file, target.open(copy.copy(member), "w") as to:
                    shutil.copyfileobj(file, to)
        return output.getvalue()


def _normalize_name(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()


def _get_sort_key(name: str) -> tuple[str, int, str]:
    """Order header2.xml before header10.xml."""
    return re.sub(r"\d", "", name), len(name), name


def _check_size(size: int, max_size: int, subject: str) -> None:
    if size > max_size:
        raise GecfixError(f"{subject} larger than the limit of {max_size // 2**20:,} MB; split it")


@contextmanager
def _explain_archive_errors() -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        struct.error,
        EOFError,
        NotImplementedError,
        OverflowError,
        ValueError,
    ) as error:
        raise GecfixError(f"not a Word file, or a damaged one ({error})") from error
