"""The language server over real pipes, on a thread that shares the scripted model."""

import json
import os
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import docutils.core
import pytest
from project_helpers import ERROR_LINE, patch_reports, write_files
from pygls.workspace import PositionCodec

from gecfix.lsp.server import create_server

TEXT = "🎉 Today we recieve the keys.\n\nIt is in the the box.\n"
VERSIONED_EDITS = {"workspace": {"workspaceEdit": {"documentChanges": True}}}
WHOLE_DOCUMENT = {"start": {"line": 0, "character": 0}, "end": {"line": 999, "character": 0}}


class Client:
    """A synchronous JSON-RPC client with one open document."""

    def __init__(self, reader, writer):
        self.reader, self.writer, self.uri = reader, writer, None
        self.shown_messages = []

    def send_message(self, **message):
        data = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
        self.writer.flush()

    def read_until(self, predicate):
        while True:
            headers = dict(line.split(b": ") for line in iter(self.reader.readline, b"\r\n"))
            message = json.loads(self.reader.read(int(headers[b"Content-Length"])))
            if message.get("method") == "window/showMessage":
                self.shown_messages.append(message["params"]["message"])
            if predicate(message):
                return message

    def send_request(self, method, params):
        self.send_message(id=1, method=method, params=params)
        return self.read_until(lambda message: "id" in message)["result"]

    def read_diagnostics(self):
        message = self.read_until(lambda m: m.get("method") == "textDocument/publishDiagnostics")
        return message["params"]["diagnostics"]

    def open_document(self, name, text, capabilities=VERSIONED_EDITS):
        self.send_request(
            "initialize", {"capabilities": capabilities, "rootUri": Path.cwd().as_uri()}
        )
        self.uri = Path(name).absolute().as_uri()
        document = {"uri": self.uri, "languageId": "", "version": 1, "text": text}
        self.send_message(method="textDocument/didOpen", params={"textDocument": document})
        return self.read_diagnostics()

    def change_document(self, version, text):
        document = {"uri": self.uri, "version": version}
        params = {"textDocument": document, "contentChanges": [{"text": text}]}
        self.send_message(method="textDocument/didChange", params=params)

    def get_actions(self, selection=WHOLE_DOCUMENT, only=None):
        context = {"diagnostics": [], "only": only}
        params = {"textDocument": {"uri": self.uri}, "range": selection, "context": context}
        return self.send_request("textDocument/codeAction", params)


@pytest.fixture
def client(model):
    (server_read, client_write), (client_read, server_write) = os.pipe(), os.pipe()
    with open(server_read, "rb") as stdin, open(server_write, "wb") as stdout:
        thread = threading.Thread(target=create_server().start_io, args=[stdin, stdout])
        thread.start()
        with open(client_read, "rb") as reader, open(client_write, "wb") as writer:
            yield Client(reader, writer)
        thread.join()


def apply_action(text, action):
    """Apply the edits of `action` to the ASCII `text`."""
    lines = text.splitlines(keepends=True)
    for edit in reversed(action["edit"]["documentChanges"][0]["edits"]):
        start, end = edit["range"]["start"], edit["range"]["end"]
        line = lines[start["line"]]
        lines[start["line"]] = (
            line[: start["character"]] + edit["newText"] + line[end["character"] :]
        )
    return "".join(lines)


def get_codes(diagnostics):
    return [diagnostic["code"] for diagnostic in diagnostics]


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 14), ("utf-16", 12), ("utf-32", 11)])
def test_columns_use_position_encoding(client, encoding, column):
    capabilities = {"general": {"positionEncodings": [encoding]}}
    spelling, repeated = client.open_document("a.md", TEXT, capabilities)
    assert spelling["range"]["start"] == {"line": 0, "character": column}
    assert repeated["range"]["start"] == {"line": 2, "character": 13}


def test_quick_fix_fix_all_and_add_word(client):
    spelling, _ = client.open_document("a.md", TEXT, capabilities={})
    quick_fix, add_word, fix_all = client.get_actions(spelling["range"])
    expected = [{"range": spelling["range"], "newText": "receive"}]
    assert quick_fix["edit"]["changes"][client.uri] == expected
    assert [edit["newText"] for edit in fix_all["edit"]["changes"][client.uri]] == ["receive", ""]
    assert client.get_actions(only=["source.fixAll"]) == [fix_all]
    client.send_request("workspace/executeCommand", add_word["command"])
    assert get_codes(client.read_diagnostics()) == ["repeated-word"]
    assert Path(".gecfix-words").read_text() == "recieve\n"


def test_edits_carry_latest_version(client):
    client.open_document("a.md", TEXT)
    client.change_document(7, ERROR_LINE)
    actions = client.get_actions()
    assert [a["edit"]["documentChanges"][0]["textDocument"]["version"] for a in actions] == [7, 7]
    assert apply_action(ERROR_LINE, actions[0]) == "These files are new.\n"


@pytest.mark.parametrize(
    "text",
    [
        "+------------------+---+\n| It is a apple.   | x |\n+------------------+---+\n",
        "================  ===\nIt is a apple.    x\nIt is fine.       y\n================  ===\n",
        "On a apple\n==========\n\nText.\n",
    ],
)
def test_quick_fix_realigns_like_command_line(client, gecfix, text):
    client.open_document("a.rst", text)
    fixed_text = apply_action(text, client.get_actions()[0])
    assert "an apple" in fixed_text
    docutils.core.publish_doctree(fixed_text, settings_overrides={"halt_level": 1})
    write_files({"a.rst": text})
    gecfix("fix", "-i", input="a\n")
    assert Path("a.rst").read_text() == fixed_text


@pytest.mark.parametrize(
    "text",
    [
        "+----------------+---+\n| It is a apple. | x |\n+----------------+---+\n",
        "==============   ===\nIt is a apple.   x\nIt is fine.      y\n==============   ===\n",
        "==============  ===\nIt is fine.     y\nIt is a apple.\n==============  ===\n",
    ],
)
def test_no_quick_fix_if_it_would_break_table(client, gecfix, text):
    write_files({"a.rst": text})
    assert "would break its markup" in gecfix("fix", "-i", input="a\n").stderr
    assert Path("a.rst").read_text() == text
    assert get_codes(client.open_document("a.rst", text)) == ["article"]
    assert client.get_actions() == []


def test_baseline_never_splits_group(client, gecfix, monkeypatch):
    write_files(
        {"a.md": "It is teh end of a long day with the egg.", "gecfix.toml": "baseline = 'b.json'"}
    )
    gecfix("check", "--update-baseline")

    def merge_groups(report):
        report.findings = [replace(finding, group=1) for finding in report.findings]

    patch_reports(monkeypatch, merge_groups)
    text = "It is teh end of a long day with a egg."
    _, article = client.open_document("a.md", text)
    quick_fix = client.get_actions(article["range"])[0]
    assert apply_action(text, quick_fix) == "It is the end of a long day with an egg."


def test_work_is_linear_in_line_length(client, monkeypatch):
    counted_lengths, count_units = [], PositionCodec.client_num_units

    def count_and_record(codec, text):
        counted_lengths.append(len(text))
        return count_units(codec, text)

    monkeypatch.setattr(PositionCodec, "client_num_units", count_and_record)
    text = "These files is new, Zoë. " * 300
    assert len(client.open_document("a.md", text)) == 300
    assert len(client.get_actions()) == 301
    assert 0 < sum(counted_lengths) <= len(text)


def test_config_is_reloaded_and_its_errors_are_shown(client):
    client.open_document("a.md", TEXT)
    write_files({"gecfix.toml": "ignore = ['repeated-word']"})
    client.change_document(2, TEXT)
    assert get_codes(client.read_diagnostics()) == ["spelling"]
    write_files({"gecfix.toml": "levle = 'safe'"})
    client.change_document(3, TEXT)
    assert client.read_diagnostics() == []
    assert "did you mean 'level'" in client.shown_messages[0]


def test_licence_gets_no_diagnostics(client):
    assert client.open_document("LICENSE.TXT", TEXT) == []


@pytest.mark.download
def test_server_command_with_shipped_model(project):
    command = [sys.executable, "-m", "gecfix", "server", "--stdio"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        client = Client(process.stdout, process.stdin)
        assert get_codes(client.open_document("a.md", TEXT)) == ["spelling", "repeated-word"]
        client.send_request("shutdown", None)
        client.send_message(method="exit")
    assert process.returncode == 0


def test_alternative_is_quick_fix_that_is_not_preferred(client, model):
    model.corruptions.append(("teh", "this", 0.9))
    client.open_document("a.md", "See teh box.\n")
    fixes = [action for action in client.get_actions(only=["quickfix"]) if "edit" in action]
    assert [(apply_action("See teh box.\n", fix), fix["isPreferred"]) for fix in fixes] == [
        ("See the box.\n", True),
        ("See this box.\n", False),
    ]
