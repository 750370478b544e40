import subprocess
import sys

import pytest
from project_helpers import ERROR_LINE, patch_reports


class ExtensionPanic(BaseException):
    """Like PyO3's PanicException, this is not an `Exception`."""


@pytest.mark.parametrize("error_type", [ValueError, EOFError, ExtensionPanic])
def test_internal_error_exits_with_2(model, gecfix, monkeypatch, error_type):
    def raise_error(_):
        raise error_type("a\x1b[2J")

    monkeypatch.delenv("GECFIX_DEBUG", raising=False)
    patch_reports(monkeypatch, raise_error)
    result = gecfix("check", "-", input=ERROR_LINE)
    assert result.exit_code == 2
    assert f"internal error: {error_type.__name__}: a\\x1b[2J" in result.stderr
    assert "Traceback" not in result.stderr
    monkeypatch.setenv("GECFIX_DEBUG", "1")
    assert "Traceback" in gecfix("check", "-", input=ERROR_LINE).stderr


@pytest.mark.parametrize("arguments", [["--help"], ["check", "."], ["fix", "."]])
def test_start_up_imports_no_heavy_module(model, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "gecfix", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    modules = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "gecfix.cli" in modules
    assert not modules & {"chardet", "ctranslate2", "huggingface_hub", "rich", "torch"}
