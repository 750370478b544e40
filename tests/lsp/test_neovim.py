"""The manual's Neovim settings, in a headless Neovim where that is installed."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from project_helpers import write_files

ROOT = Path(__file__).parents[2]
# The real server with an engine that proposes nothing, so that no model is loaded.
LAUNCHER = f"""#!{sys.executable}
import sys
sys.path.insert(0, {str(ROOT)!r})
from gecfix.cli import main
from gecfix.pipeline.corrector import Corrector
Corrector.engine = staticmethod(lambda sentences: [[] for _ in sentences])
main()
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="Neovim is not installed")
def test_documented_settings_give_diagnostics_and_fixes(project, tmp_path):
    (settings,) = re.findall(
        r"```lua\n(.*?)```", (ROOT / "docs/editor-and-api.md").read_text("utf-8"), re.DOTALL
    )
    write_files(
        {
            "init.lua": settings,
            "bin/gecfix": LAUNCHER,
            "gecfix.toml": 'no-cache = true\nreplacements = { Github = "GitHub" }\n',
            "a.md": "🎉 We like Github. It is nice,but it is slow.\n\n今天下雨,我们没有出门。\n",
        }
    )
    Path("bin/gecfix").chmod(0o755)
    environment = os.environ | {"PATH": f"{project / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    environment |= {
        f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "STATE", "CACHE")
    }
    script = Path(__file__).with_name("neovim_session.lua")
    command = ["nvim", "--headless", "-u", "init.lua", "-l", script]
    process = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=200)
    assert process.returncode == 0, process.stderr
    result = json.loads(process.stdout)
    diagnostic = result["diagnostic"]
    assert (diagnostic["code"], diagnostic["col"]) == ("terminology", len("🎉 We like ".encode()))
    link = diagnostic["user_data"]["lsp"]["codeDescription"]["href"]
    assert Path.from_uri(link).read_text("utf-8").startswith("# terminology")
    assert result["after_quick_fix"] == "🎉 We like GitHub. It is nice,but it is slow."
    assert (
        Path("a.md").read_text("utf-8")
        == "🎉 We like GitHub. It is nice, but it is slow.\n\n今天下雨，我们没有出门。\n"
    )
