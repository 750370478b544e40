"""Downloads from a mock Hub on a loopback port that each test opens."""

import hashlib
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import huggingface_hub
import pytest
from huggingface_hub import constants

from gecfix.errors import GecfixError
from gecfix.models import download

COMMIT, CONTENTS = "a" * 40, b"the weights"
SOCKS_VERSION = b"\x05"


class MockHubHandler(BaseHTTPRequestHandler):
    """Serves one file. It also accepts a SOCKS5 handshake, and then answers the request itself."""

    def handle(self):
        if self.rfile.peek(1).startswith(SOCKS_VERSION):
            self.rfile.read(3)  # the greeting, with one authentication method
            self.wfile.write(b"\x05\x00")
            self.rfile.read(10)  # CONNECT to an IPv4 address
            self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
            self.server.socks_connection_count += 1
        super().handle()

    def do_HEAD(self):
        self.server.user_agents.append(self.headers["User-Agent"])
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", self.server.etag)
        self.send_header("Content-Length", str(len(CONTENTS)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), MockHubHandler)
    server.status, server.body, server.etag = 200, CONTENTS, hashlib.sha256(CONTENTS).hexdigest()
    server.user_agents, server.socks_connection_count = [], 0
    endpoint = f"http://127.0.0.1:{server.server_port}"
    for name, value in {
        "ENDPOINT": endpoint,
        "HUGGINGFACE_CO_URL_TEMPLATE": endpoint + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_TELEMETRY": False,
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
    }.items():
        monkeypatch.setattr(constants, name, value)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr("time.sleep", lambda _: None)  # the client's backoff
    huggingface_hub.close_session()
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    server.shutdown()
    server.server_close()
    huggingface_hub.close_session()


def download_weights():
    return download.download_file("example/backbone", "model.safetensors", COMMIT)


@pytest.mark.parametrize("is_git_blob", [False, True])
def test_truncated_download_is_replaced(hub, is_git_blob):
    if is_git_blob:
        hub.etag = hashlib.sha1(b"blob 11\0" + CONTENTS).hexdigest()
    path = download_weights()
    path.write_bytes(CONTENTS[:4])
    os.utime(path, (1, 1))
    assert download_weights().read_bytes() == CONTENTS


def test_wrong_checksum_is_an_error(hub):
    hub.body = CONTENTS.upper()
    with pytest.raises(GecfixError, match="wrong checksum"):
        download_weights()


def test_pinned_checksum_overrides_mirror(hub, monkeypatch):
    monkeypatch.setitem(download._PINNED_CHECKSUMS, COMMIT, {"model.safetensors": "0" * 64})
    with pytest.raises(GecfixError, match="wrong checksum"):
        download_weights()


@pytest.mark.parametrize(
    ("status", "message"),
    [(401, "private"), (404, "does not exist"), (429, "too many requests"), (503, "later")],
)
def test_http_error_is_named(hub, status, message):
    hub.status = status
    with pytest.raises(GecfixError, match=f"HTTP {status}: .*{message}"):
        download_weights()


def test_offline_mode_is_named(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(GecfixError, match="unset HF_HUB_OFFLINE"):
        download_weights()


def test_connection_failure_suggests_mirror(hub, monkeypatch):
    monkeypatch.setattr(MockHubHandler, "handle", lambda _: None)
    with pytest.raises(GecfixError, match="check the network, or set HF_ENDPOINT"):
        download_weights()


def test_socks_proxy_is_used(hub, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{hub.server_port}")
    assert download_weights().read_bytes() == CONTENTS
    assert hub.socks_connection_count


def test_unknown_proxy_scheme_is_named(hub, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks://127.0.0.1:{hub.server_port}")
    with pytest.raises(GecfixError, match="socks5://"):
        download_weights()


def test_telemetry_is_off(hub):
    download_weights()
    assert constants.HF_HUB_DISABLE_TELEMETRY
    assert hub.user_agents and not any("torch" in agent for agent in hub.user_agents)
