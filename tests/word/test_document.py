import re
import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest
from word_helpers import (
    CASES,
    NAMESPACE,
    W,
    assert_undamaged,
    build_archive,
    build_case,
    build_members,
    read_members,
    read_text,
    resolve_revisions,
)

from gecfix import Checker
from gecfix.edits.edit import Edit
from gecfix.errors import GecfixError
from gecfix.word.document import WordDocument
from gecfix.word.revisions import PartWriter

ESSAY = (
    "# My day\n\nHowever I ate a *egg* in teh **old** house.[^1] We rec**ie**ve `teh` and $x$.\n\n"
    "- It is the the [end of teh road](https://example.com).\n\n"
    "| a apple | b |\n|---|---|\n| It is teh cell. | c |\n\n[^1]: We see teh note.\n"
)


def fix_file(gecfix, data, *options):
    Path("a.docx").write_bytes(data)
    result = gecfix("fix", "a.docx", *options)
    assert result.exit_code == 0, result.stderr
    return Path("a.docx").read_bytes()


def run_pandoc(data, *options):
    return subprocess.run(["pandoc", *options], input=data, capture_output=True, check=True).stdout


@pytest.mark.parametrize("name", CASES)
def test_case_is_fixed_without_damage(model, gecfix, name):
    original, case = build_case(name), CASES[name]
    tracked = fix_file(gecfix, original)
    paragraphs = WordDocument(tracked).paragraphs
    assert [paragraph.text for paragraph in paragraphs] == case["fixed"]
    assert [p.role for p in paragraphs] == case.get("roles", ["paragraph"] * len(paragraphs))
    assert fix_file(gecfix, tracked) == tracked
    untracked = fix_file(gecfix, original, "--no-track-changes")
    assert b"gecfix" not in read_members(untracked)["word/document.xml"]
    assert_undamaged(original, tracked, untracked)


def test_accepted_text_equals_fixed_plain_text(model, gecfix):
    model.corruptions.append((r"^we", "We", 1.0))  # a filter rejects this edit in markup
    texts = ["we recieve a apple in the morning.", "However these files is at the the end."]
    original = build_archive(build_members("".join(f"<w:p>{{{text}}}</w:p>" for text in texts)))
    expected = Checker().fix("\n\n".join(texts)).replace("\n\n", "\n") + "\n"
    assert expected.startswith("We receive")
    assert read_text(fix_file(gecfix, original)) == expected


@pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")
def test_pandoc_accepts_and_rejects_changes(model, gecfix):
    original = run_pandoc(ESSAY.encode(), "--to=docx", "--output=-")
    fixed = fix_file(gecfix, original)

    def convert_file(data, action, output_format):
        options = "--from=docx", f"--track-changes={action}", f"--to={output_format}", "--wrap=none"
        return run_pandoc(data, *options).decode()

    assert convert_file(fixed, "reject", "native") == convert_file(original, "reject", "native")
    assert 'author="gecfix"' in convert_file(fixed, "all", "markdown")
    expected = run_pandoc(Checker().fix(ESSAY, "markdown").encode(), "--to=plain", "--wrap=none")
    expected = expected.decode().replace("recieve", "receive")  # Markdown skips a split word
    assert re.findall(r"[\w',]+", convert_file(fixed, "accept", "plain")) == re.findall(
        r"[\w',]+", expected
    )


def test_only_edited_runs_change(model, gecfix):
    body = "<w:p  w:rsidR='1'><!-- a -->{It is &#116;he }{<w:b/>|end of teh}{ road.}</w:p >"
    original = build_archive(build_members(body))
    before, after = map(read_members, (original, fix_file(gecfix, original)))
    run = '<w:r><w:rPr><w:b/></w:rPr><w:{0} xml:space="preserve">{1}</w:{0}></w:r>'.format
    revision = '<w:{0} w:id="{1}" w:author="gecfix">{2}</w:{0}>'.format
    expected = (
        before.pop("word/document.xml")
        .decode()
        .replace(
            run("t", "end of teh"),
            run("t", "end of ")
            + revision("del", 1, run("delText", "teh"))
            + revision("ins", 2, run("t", "the")),
        )
    )
    xml = after.pop("word/document.xml").decode()
    assert re.sub(r' w:date="[\d-]{10}T[\d:]{8}Z"', "", xml) == expected
    assert after == before


def test_word_in_mixed_formatting_keeps_it(model, gecfix):
    original = build_archive(build_members("<w:p>{We }{<w:b/>|re}{cieve it.}</w:p>"))
    items = resolve_revisions(
        read_members(fix_file(gecfix, original))["word/document.xml"], "accept"
    )
    assert "".join(key for key, context in items if len(key) == 1 and context) == "re"


def test_comma_is_inserted_outside_hyperlink(model, gecfix):
    xml = read_members(fix_file(gecfix, build_case("hyperlinks")))["word/document.xml"]
    keys = [key for key, _ in resolve_revisions(xml, "accept")]
    assert keys[keys.index(",") - 1] == f"</{W}hyperlink>"


def test_both_versions_of_text_box_are_fixed(model, gecfix):
    assert read_text(fix_file(gecfix, build_case("text-box"))).count("It is the box.") == 2


@pytest.mark.parametrize(
    ("body", "edit"),
    [
        ("{a }<w:hyperlink>{the}</w:hyperlink>{ b}", Edit(2, 6, "")),
        ("{a }<w:fldSimple>{b}</w:fldSimple>", Edit(3, 3, ".")),
        ("{a}<w:r><w:tab/></w:r>{b}", Edit(0, 3, "ab")),
        ("{a}", Edit(0, 1, "\x01")),
    ],
)
def test_damaging_edit_is_refused(body, edit):
    document = WordDocument(build_archive(build_members(f"<w:p>{body}</w:p>")))
    assert document.can_apply_edit(Edit(0, 1, "an"))
    assert not document.can_apply_edit(edit)


@pytest.mark.parametrize(
    "convert_xml",
    [
        lambda xml: xml.encode("utf-16"),
        lambda xml: xml.encode("utf-8-sig"),
        lambda xml: xml.replace("w:", "ns0:").replace("xmlns:w=", "xmlns:ns0="),
        lambda xml: re.sub("(</?)w:", r"\1", xml).replace("xmlns:w=", "xmlns="),
        lambda xml: re.sub("(</?)w:([rt][ >])", r"\1x:\2", xml).replace(
            "<x:r", f'<x:r xmlns:x="{NAMESPACE}"'
        ),
    ],
    ids=["UTF-16", "byte order mark", "other prefix", "default namespace", "local prefix"],
)
def test_other_serializations_are_edited(model, gecfix, convert_xml):
    members = build_members("<w:p>{It is teh café.}</w:p>")
    members["word/document.xml"] = convert_xml(members["word/document.xml"])
    fixed = fix_file(gecfix, build_archive(members))
    assert read_text(fixed, "accept") == "It is the café.\n"
    assert read_text(fixed, "reject") == "It is teh café.\n"


def test_strict_namespace_is_read(model, gecfix):
    members = build_members("<w:p>{It is teh end.}</w:p>")
    strict_namespace = "http://purl.oclc.org/ooxml/wordprocessingml/main"
    members["word/document.xml"] = members["word/document.xml"].replace(NAMESPACE, strict_namespace)
    assert WordDocument(fix_file(gecfix, build_archive(members))).text == "It is the end.\n"


def test_incorrect_result_is_refused(monkeypatch):
    monkeypatch.setattr(PartWriter, "_split_text", lambda *_: [("keep", b"<w:t>lost</w:t>")])
    with pytest.raises(GecfixError, match="would not have the fixed text"):
        WordDocument(build_case("paragraphs")).apply_edits([Edit(0, 1, "h")])


@pytest.mark.parametrize("name", CASES)
def test_random_edits_cause_no_damage(name):
    rng, original = Random(name), build_case(name)
    document = WordDocument(original)
    for _ in range(20):
        offsets = sorted(rng.sample(range(len(document.text)), 12))
        edits = [
            Edit(start, min(start + rng.randrange(6), end), rng.choice(["", "a", " <&", "the "]))
            for start, end in zip(offsets, offsets[1:])
        ]
        edits = [
            e for e in edits if (e.replacement or e.start < e.end) and document.can_apply_edit(e)
        ]
        assert_undamaged(original, *(document.apply_edits(edits, flag) for flag in (True, False)))
