"""Stored files must open in every later release. Add to these samples; never edit one."""

import base64
import hashlib
import json
import os

from gecfix.models.manifest import Model


def test_baseline_format_1_opens(model, gecfix, project):
    (project / "a.txt").write_text("We recieve teh mail on most days.\n")
    stored = {"format": 1, "findings": {"a.txt": ["spelling:63f06ea862a1"]}}
    (project / "known.json").write_text(json.dumps(stored))
    output = gecfix("check", "--baseline", "known.json", "--output-format", "concise").stdout
    assert "teh" in output and "recieve" not in output


def test_undo_record_format_1_opens(gecfix, project, tmp_path):
    def compute_digest(data):
        return hashlib.sha256(data).hexdigest()

    path, before, after = project / "a.txt", b"teh end\r\n", b"the end\r\n"
    path.write_bytes(after)
    run = (
        tmp_path
        / "state"
        / "undo"
        / compute_digest(os.fsencode(project))[:24]
        / "01799000000000000000"
    )
    run.mkdir(parents=True)
    record = {
        "format": 1,
        "path": base64.b64encode(os.fsencode(path)).decode(),
        "before_sha256": compute_digest(before),
        "after_sha256": compute_digest(after),
    }
    (run / "0.json").write_text(json.dumps(record))
    (run / "0.before").write_bytes(before)
    assert gecfix("undo").exit_code == 0
    assert path.read_bytes() == before


def test_manifest_format_1_opens(tmp_path):
    part = {"backbone": "a/b", "revision": "c", "lora_rank": 8, "lora_scale": 1.0, "sha256": "d"}
    stored = {
        "format": 1,
        "language": "zh",
        "licence": "MIT",
        "credits": ["A corpus"],
        "thresholds": {"standard": {"spelling": 0.4, "default": 0.7}},
        "tagger": {
            **part,
            "head": "iln",
            "residual": "SC",
            "iln_threshold": 0.02,
            "flag_threshold": 0.15,
            "sentence_threshold": 0.1,
            "rounds": 4,
            "guesses": "的 地",
        },
        "corrector": {**part, "layout": "inline", "markers": {"keep": "k"}, "lead": 2},
        "recipes": [{"command": "tagger"}],
    }
    (tmp_path / "manifest.json").write_text(json.dumps(stored))
    Model.open(tmp_path).manifest.write(tmp_path)
    assert json.loads((tmp_path / "manifest.json").read_bytes()) == stored
