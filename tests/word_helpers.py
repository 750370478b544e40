"""Build Word files, and resolve their revisions without the code under test."""

import io
import re
import tomllib
import zipfile
from pathlib import Path
from xml.etree import ElementTree

CASES = tomllib.loads((Path(__file__).parent / "word/cases.toml").read_text("utf-8"))
NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{NAMESPACE}}}"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
DECLARATIONS = (
    f'xmlns:w="{NAMESPACE}" xmlns:r="{RELATIONSHIPS}" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"'
)
ROOT_NAMES = {"header": "hdr", "footer": "ftr"}


def expand_runs(xml):
    """Expand each `{text}` in `xml` to a run, and `{properties|text}` to a formatted one."""

    def format_run(match):
        properties = f"<w:rPr>{match[1]}</w:rPr>" if match[1] else ""
        return f'<w:r>{properties}<w:t xml:space="preserve">{match[2]}</w:t></w:r>'

    return re.sub(r"\{(?:([^{}|]*)\|)?([^{}]*)\}", format_run, xml)


def format_relationships(targets):
    items = "".join(
        f'<Relationship Id="{key}" Type="{RELATIONSHIPS}/{key}" Target="{target}"/>'
        for key, target in targets.items()
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{items}</Relationships>'


def build_members(body, **parts):
    """Return the members of a file with the XML `body`, and `parts` by relationship type."""
    parts = {"document": f"<w:body>{body}</w:body>", **parts}
    members = {
        "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>',
        "_rels/.rels": format_relationships({"officeDocument": "word/document.xml"}),
        "word/_rels/document.xml.rels": format_relationships(
            {name: f"{name}.xml" for name in parts if name != "document"}
        ),
        "word/media/image1.png": bytes(range(256)),
    }
    for name, xml in parts.items():
        root = f"w:{ROOT_NAMES.get(name, name)}"
        members[f"word/{name}.xml"] = (
            f'<?xml version="1.0"?>\r\n<{root} {DECLARATIONS}>{expand_runs(xml)}</{root}>'
        )
    return members


def build_archive(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return output.getvalue()


def build_case(name):
    """Return the file of the case `name`."""
    return build_archive(build_members(CASES[name]["body"], **CASES[name].get("parts", {})))


def write_paragraphs(name, *texts, **parts):
    """Write the file `name` with a paragraph for each of `texts`, and return its bytes."""
    data = build_archive(build_members("".join(f"<w:p>{{{t}}}</w:p>" for t in texts), **parts))
    Path(name).write_bytes(data)
    return data


def read_members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def resolve_revisions(xml, action):
    """Accept or reject the revisions by gecfix in the part `xml`, as `action` says.

    Returns:
        A list with each tag, and each character with its run properties and revision authors.
        Run boundaries and revision IDs are omitted, so splitting a run changes nothing.
    """
    removed_tag = {"accept": f"{W}del", "reject": f"{W}ins"}[action]

    def describe_element(element):
        attributes = {key: value for key, value in element.attrib.items() if key != f"{W}id"}
        return element.tag, sorted(attributes.items()), list(map(describe_element, element))

    def flatten_element(element, context):
        if element.tag in (f"{W}ins", f"{W}del", f"{W}moveTo") and len(element):
            if element.get(f"{W}author") != "gecfix":
                context = (*context, element.tag, element.get(f"{W}author"))
            elif element.tag == removed_tag:
                return
        elif element.tag == f"{W}r":
            context = (*context, *map(describe_element, element.findall(f"{W}rPr")))
            element = [child for child in element if child.tag != f"{W}rPr"]
        elif element.tag in (f"{W}t", f"{W}delText"):
            yield from ((character, context) for character in element.text or "")
        else:
            yield f"<{element.tag}>", (element.attrib, element.text, context)
            for child in element:
                yield from flatten_element(child, ())
            yield f"</{element.tag}>", ()
            return
        for child in element:
            yield from flatten_element(child, context)

    return list(flatten_element(ElementTree.fromstring(xml), ()))


def read_text(data, action="accept"):
    """Return the body of the file `data` after `action`, with a line for each paragraph."""
    items = resolve_revisions(read_members(data)["word/document.xml"], action)
    return "".join("\n" if key == f"</{W}p>" else key * (len(key) == 1) for key, _ in items)


def assert_undamaged(original, tracked, untracked):
    """Assert that rejecting the changes in `tracked` gives `original`, and accepting `untracked`."""
    before, after, direct = map(read_members, (original, tracked, untracked))
    assert list(before) == list(after) == list(direct)
    for name in (name for name in before if not before[name] == after[name] == direct[name]):
        assert resolve_revisions(after[name], "reject") == resolve_revisions(before[name], "reject")
        accepted, expected = (resolve_revisions(m[name], "accept") for m in (after, direct))
        assert [key for key, _ in accepted] == [key for key, _ in expected]
        assert count_duplicate_ids(after[name]) == count_duplicate_ids(before[name])
        root = ElementTree.fromstring(after[name])
        for path in ("ins/{0}ins", "del/{0}r/{0}t", "ins/{0}r/{0}delText"):
            assert root.find(f".//{W}{path.format(W)}") is None


def count_duplicate_ids(xml):
    tags = {f"{W}{name}" for name in ("ins", "del", "moveTo", "rPrChange", "bookmarkStart")}
    ids = [e.get(f"{W}id") for e in ElementTree.fromstring(xml).iter() if e.tag in tags]
    return len(ids) - len(set(ids))
