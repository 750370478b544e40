"""Redraw the README's picture from real output: python docs/picture.py"""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.text import Text

TEXT = "# Setup\n\nThese files is new, so you should recieve\na update from `teh-server` soon.\n"

command = [sys.executable, "-m", "gecfix", "check", "--stdin-filename", "guide.md", "-"]
output = subprocess.run(
    command,
    input=TEXT.encode(),
    stdout=subprocess.PIPE,
    stderr=subprocess.STDOUT,
    env=os.environ | {"FORCE_COLOR": "1"},
    check=False,
).stdout.decode()
console = Console(record=True, width=80, file=io.StringIO())
console.print(Text.from_ansi(output))
svg = console.export_svg(title="gecfix check guide.md")
# Without its web fonts, the picture fetches nothing.
Path(__file__).with_name("output.svg").write_text(re.sub(r"@font-face \{[^}]*\}", "", svg))
