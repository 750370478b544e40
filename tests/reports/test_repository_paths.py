import json

import pytest
from project_helpers import ERROR_LINE, run_git, write_files


@pytest.mark.parametrize(
    ("argument", "expected"),
    [(".", "docs/a.md"), ("../b.md", "b.md"), ("{project}/docs/a.md", "docs/a.md")],
)
def test_paths_start_at_repository_root(model, gecfix, project, monkeypatch, argument, expected):
    run_git("init")
    write_files({"docs/a.md": ERROR_LINE, "b.md": ERROR_LINE})
    monkeypatch.chdir("docs")
    command = "check", argument.format(project=project), "--output-format"
    assert f",file={expected}," in gecfix(*command, "github").stdout
    (result,) = json.loads(gecfix(*command, "sarif").stdout)["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == expected
