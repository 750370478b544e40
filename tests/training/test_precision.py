import pytest

pytestmark = pytest.mark.torch


def test_every_command_trains_in_bfloat16(train):
    options = {"run__precision": "bf16", "steps": 2}
    iln = '{residual="SC", normalization=true, target_text=["zh.txt"], mask_rate=0.1}'
    logs = [
        train("tagger", "en", "roberta", output="tagger", **options),
        train("instructgec", "en", "bart", instructgec__tagger="tagger", **options),
        train("iln-tagger", "zh", "bert", output="chinese", iln=iln, **options),
    ]
    assert all("eval_loss=" in log and "nan" not in log for log in logs)


@pytest.mark.parametrize(("has_native_bfloat16", "expected"), [(True, "bf16"), (False, "fp32")])
def test_emulated_bfloat16_is_not_chosen(monkeypatch, has_native_bfloat16, expected):
    from gecfix.training.task import choose_precision

    def is_supported(including_emulation=True):
        return has_native_bfloat16 or including_emulation

    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr("torch.cuda.is_bf16_supported", is_supported)
    assert choose_precision("auto") == choose_precision("int8") == expected
