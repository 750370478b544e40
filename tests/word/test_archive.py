import io
import re
import zipfile
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from project_helpers import assert_error
from word_helpers import CASES, build_archive, build_members, format_relationships

from gecfix.edits.edit import Edit
from gecfix.errors import GecfixError
from gecfix.word import archive
from gecfix.word.document import WordDocument

BODY = "<w:p>{It is teh end.}</w:p>"
MEMBERS = build_members(BODY)
VALID = build_archive(MEMBERS)
DIRECTORY_ENTRY = b"PK\x01\x02"


def replace_member(name, data):
    return build_archive(MEMBERS | {name: data})


def set_directory_byte(entry_index, offset, value):
    """Return `VALID` with `value` at `offset` of the central directory entry `entry_index`."""
    data = bytearray(VALID)
    data[[m.start() for m in re.finditer(DIRECTORY_ENTRY, VALID)][entry_index] + offset] = value
    return bytes(data)


def build_protected_file(mode):
    settings = f'<w:documentProtection w:edit="{mode}" w:enforcement="1"/>'
    return build_archive(build_members(BODY, settings=settings))


SIGNED_RELATIONSHIPS = {"officeDocument": "word/document.xml", "origin": "word/media/image1.png"}
INVALID_FILES = {
    "empty": (b"", "not a Word file"),
    "text": (b"It is teh end.", "not a Word file"),
    "truncated": (VALID[:-40], "damaged"),
    "other archive": (build_archive({"a.txt": "a"}), "no main document part"),
    "workbook": (replace_member("word/document.xml", "<workbook/>"), "no main document part"),
    "password": (bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600), "without a password"),
    "encrypted member": (set_directory_byte(0, 8, 1), "encrypted"),
    "compression method": (set_directory_byte(0, 10, 12), "compression method"),
    "image checksum": (set_directory_byte(3, 16, 0), "Bad CRC-32"),
    "duplicate": (replace_member("WORD/document.xml", "a"), "same name"),
    "malformed": (replace_member("word/document.xml", "<a><b></a>"), "is not valid XML"),
    "DTD": (replace_member("word/document.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a/>'), "DTD"),
    "nested": (build_archive(build_members("<w:sdt>" * 300 + "</w:sdt>" * 300)), "nested deeper"),
    "signed": (
        replace_member("_rels/.rels", format_relationships(SIGNED_RELATIONSHIPS)),
        "signature",
    ),
    "protected": (build_protected_file("readOnly"), "editing is restricted"),
    "tracking enforced": (build_protected_file("trackedChanges"), "only tracked changes"),
}


@pytest.mark.parametrize("name", INVALID_FILES)
def test_invalid_file_is_reported_and_unchanged(model, gecfix, name):
    data, message = INVALID_FILES[name]
    Path("a.docx").write_bytes(data)
    Path("b.docx").write_bytes(VALID)
    assert_error(gecfix("fix", "--no-track-changes", "a.docx", "b.docx"), message)
    assert Path("a.docx").read_bytes() == data
    assert Path("b.docx").read_bytes() != VALID


def test_protected_file_is_checked_and_may_allow_tracked_changes(model, gecfix):
    Path("a.docx").write_bytes(build_protected_file("readOnly"))
    Path("b.docx").write_bytes(build_protected_file("trackedChanges"))
    assert gecfix("check", "a.docx").exit_code == 1
    assert "Made 1 edit" in gecfix("fix", "b.docx").stderr


@pytest.mark.parametrize(
    "limit", ["MAX_ARCHIVE_SIZE", "MAX_EXPANDED_SIZE", "MAX_XML_SIZE", "MAX_MEMBER_COUNT"]
)
def test_oversized_archive_is_refused(monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 3)
    with pytest.raises(GecfixError, match="than the limit of"):
        WordDocument(VALID)


def test_nesting_within_limit_is_edited():
    body = "<w:sdt>" * 190 + BODY + "</w:sdt>" * 190
    data = WordDocument(build_archive(build_members(body))).apply_edits([Edit(6, 9, "the")])
    assert WordDocument(data).text == "It is the end.\n"


def test_members_keep_their_metadata():
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as zip_file:
        zip_file.comment = b"comment"
        for index, (name, data) in enumerate(MEMBERS.items()):
            zip_file.writestr(zipfile.ZipInfo(name, (2001, 2, 3, 4, 5, 6)), data, index % 2 * 8)

    def read_metadata(data):
        with zipfile.ZipFile(io.BytesIO(data)) as zip_file:
            members = zip_file.infolist()
            return zip_file.comment, [(m.filename, m.date_time, m.compress_type) for m in members]

    fixed = WordDocument(output.getvalue()).apply_edits([Edit(6, 9, "the")])
    assert read_metadata(fixed) == read_metadata(output.getvalue())


def test_corrupted_bytes_raise_only_gecfix_errors():
    rng, edited_count = Random(0), 0
    for _ in range(1500):
        data = bytearray(VALID)
        for _ in range(rng.randint(1, 3)):
            data[rng.randrange(len(data))] = rng.randrange(256)
        with suppress(GecfixError):
            fixed = WordDocument(bytes(data)).apply_edits([Edit(6, 9, "the")])
            assert WordDocument(fixed).text == "It is the end.\n"
            edited_count += 1
    assert 0 < edited_count < 1500


def test_renamed_elements_cause_no_crash(model, gecfix):
    rng = Random(0)
    names = sorted(set(re.findall(r"<((?:w|m|mc):\w+)", str(CASES))) | {"w:r", "w:t", "w:rPr"})
    for _ in range(150):
        members = build_members(rng.choice(list(CASES.values()))["body"])
        xml = members["word/document.xml"]
        source_name = rng.choice(re.findall(r"<(\w+:\w+)", xml)[1:])
        members["word/document.xml"] = re.sub(rf"(?<=[</]){source_name}\b", rng.choice(names), xml)
        Path("a.docx").write_bytes(build_archive(members))
        result = gecfix("fix", "a.docx")
        assert result.exit_code == 0, (members["word/document.xml"], result.stderr)
