"""The store, with a fake exporter. tests/inference converts real models."""

import json
import os
import shutil
from pathlib import Path

import pytest
from project_helpers import assert_error, write_files

from gecfix.errors import GecfixError
from gecfix.models import store
from gecfix.models.backbone import Backbone
from gecfix.models.manifest import Model


@pytest.fixture
def conversions(model, monkeypatch, tmp_path):
    """The components that have been converted, in order."""
    components = []

    def fake_convert(component, output_directory):
        components.append(component)
        (output_directory / "model.bin").write_bytes(b"weights")

    monkeypatch.setattr(store, "_convert_component", fake_convert)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    return components


def create_tagger(**config):
    """Write the shipped Chinese manifest to `own`, with the tagger keys in `config` replaced."""
    manifest = json.loads((Model.open("shipped:zh").directory / "manifest.json").read_bytes())
    manifest["tagger"] |= config
    write_files({"own/manifest.json": json.dumps(manifest)})
    return Model.open("own").tagger


@pytest.mark.parametrize(
    ("config", "is_shared"),
    [
        ({"lora_scale": 9.0}, False),
        ({"guesses": "的 地"}, False),
        ({"residual": "DA"}, False),
        ({"revision": "other"}, False),
        ({"flag_threshold": 0.9}, True),
    ],
)
def test_key_covers_inputs_of_export(conversions, config, is_shared):
    shipped_path = store.get_install_path(Model.open("shipped:zh").tagger)
    assert (store.get_install_path(create_tagger(**config)) == shipped_path) == is_shared


def test_key_covers_tokenizer(conversions):
    tagger = create_tagger()
    path = store.get_install_path(tagger)
    tagger.tokenizer.write_text("{}")
    assert store.get_install_path(tagger) != path


def test_directory_cannot_shadow_shipped_backbone(conversions):
    config = create_tagger().config
    Path(config.backbone).mkdir(parents=True)
    assert not store.is_local_backbone(config.backbone, config.revision)
    assert store.is_local_backbone(config.backbone, None)


@pytest.mark.parametrize("data", [b"weig", b"WEIGHTS", None])
def test_damaged_conversion_is_rebuilt(conversions, gecfix, data):
    tagger = create_tagger()
    path = store.ensure_installed(tagger) / "model.bin"
    path.unlink()
    if data:
        path.write_bytes(data)
        os.utime(path, (1, 1))
    assert "damaged" in gecfix("models", "list", "own").stdout
    assert (store.ensure_installed(tagger) / "model.bin").read_bytes() == b"weights"
    assert len(conversions) == 2


def test_copied_store_is_not_rebuilt(conversions):
    tagger = create_tagger()
    os.utime(store.ensure_installed(tagger) / "model.bin", (1, 1))
    store.ensure_installed(tagger)
    assert len(conversions) == 1


def test_local_backbone_is_reconverted_when_changed_but_not_when_deleted(conversions):
    tagger = create_tagger(backbone="backbone", revision=None)
    for weights in ("first", "the second"):
        write_files({"backbone/model.safetensors": weights})
        store.ensure_installed(tagger)
    shutil.rmtree("backbone")
    store.ensure_installed(tagger)
    assert len(conversions) == 2


def test_truncated_local_backbone_is_reported(conversions):
    write_files({"backbone/model.safetensors": "x", "backbone/config.json": "{"})
    backbone = Backbone("backbone", None)
    with pytest.raises(GecfixError, match=r"model\.safetensors is damaged"):
        backbone["weight"]
    with pytest.raises(GecfixError, match=r"config\.json is damaged"):
        _ = backbone.config


@pytest.mark.parametrize("config", [{"backbone": "example/other"}, {"revision": "other"}])
def test_config_cannot_start_download_of_other_backbone(conversions, gecfix, config):
    create_tagger(**config)
    write_files({"gecfix.toml": "model = ['own']"})
    assert_error(gecfix("check"), "gecfix models install")
    assert gecfix("check", "--model", "own").exit_code == 0
    assert gecfix("models", "install", "own").exit_code == 0
    assert gecfix("check").exit_code == 0


def test_config_may_use_shipped_backbone(conversions, gecfix):
    create_tagger(lora_scale=1.0)
    write_files({"gecfix.toml": "model = ['own']"})
    assert gecfix("check").exit_code == 0
