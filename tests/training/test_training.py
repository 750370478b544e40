"""Each `train` command on a tiny model, through to `fix --model`."""

import gzip
import json
import os
import signal
import subprocess
import sys
from itertools import islice
from pathlib import Path
from random import Random

import pytest
import tiny
import torch

from gecfix.languages import LANGUAGES
from gecfix.training.corpus import read_pairs
from gecfix.training.instructgec import InstructGecTask
from gecfix.training.int8 import Int8Linear
from gecfix.training.recipe import read_recipe
from gecfix.training.stages import StageTrainer
from gecfix.training.stream import PairStreams, precorrect_pair

pytestmark = pytest.mark.torch

TRAIN = Path(__file__).resolve().parents[2] / "train"
RECIPES = sorted(path for path in TRAIN.rglob("*.toml") if path.name != "common.toml")


def read_manifest(directory):
    return json.loads(Path(directory, "manifest.json").read_text())


def test_english_tagger_then_instructgec_then_fix(train, gecfix):
    assert "eval_tag_f1=" in train("tagger", "en", "roberta", 150, output="tagger")
    train(
        "instructgec",
        "en",
        "bart",
        300,
        instructgec__tagger="tagger",
        model__lora_rank=0,
        stages__0__learning_rate=0.004,
    )
    result = gecfix(
        "fix", "-", "--model", "out", "--level", "thorough", input="My sister like the book."
    )
    assert result.stdout == "My sister likes the book."
    assert [recipe["command"] for recipe in read_manifest("out")["recipes"]] == [
        "tagger",
        "instructgec",
    ]

    Path("gold.tsv").write_text("My sister like the book.\tMy sister likes the book.\n" * 4)
    assert (
        "held-out half: P 100.0, R 100.0"
        in gecfix("calibrate", "gold.tsv", "--model", "out").stdout
    )
    assert set(read_manifest("out")["thresholds"]) == {"safe", "standard", "thorough"}


def test_chinese_tagger_with_every_part_then_fix(train, gecfix):
    stages = "[{steps=5, frozen_encoder=true, errors_only=true}, {steps=150, learning_rate=0.01, warmup_steps=5}]"
    iln = '{residual="DC", normalization=true, target_text=["zh.txt"], augmentations=["stepwise", "single-gap"], mask_rate=0.05}'
    assert "stage 2/2" in train("iln-tagger", "zh", "bert", stages=stages, iln=iln)
    result = gecfix("fix", "-", "--model", "out", "--level", "thorough", input="老师喜欢这个问提。")
    assert result.stdout == "老师喜欢这个问题。"


def test_instructgec_in_chinese(train, gecfix):
    train("tagger", "zh", "bert", 150, output="tagger", tagger__head="plain")
    assert (
        "only a tagger"
        in gecfix("check", "-", "--model", "tagger", input="老师喜欢这个问提。").stderr
    )
    train(
        "instructgec",
        "zh",
        "bart-zh",
        300,
        instructgec__tagger="tagger",
        model__lora_rank=0,
        stages__0__learning_rate=0.004,
    )
    result = gecfix("fix", "-", "--model", "out", "--level", "thorough", input="老师喜欢这个问提。")
    assert result.stdout == "老师喜欢这个问题。"


@pytest.mark.parametrize(
    ("options", "prompts_per_target", "targets_per_pair", "has_markers", "has_masks"),
    [
        ('prompts="both", mask_rate=0.5, divergence="kl"', 2, 1, True, True),
        ('prompts="both", mask_rate=0', 2, 1, True, False),
        ('prompts="gold", mask_rate=0', 1, 1, True, False),
        ('prompts="predicted", mask_rate=0', 1, 1, True, False),
        ('prompts="union", mask_rate=0', 1, 2, True, False),
        ('layout="none", mask_rate=0', 1, 1, False, False),
    ],
)
def test_each_row_of_the_papers_ablation_builds_its_prompts(
    train, options, prompts_per_target, targets_per_pair, has_markers, has_masks
):
    train("tagger", "en", "bert", output="tagger", tagger__head="plain", model__lora_rank=0)
    table = f'{{tagger="tagger", {options}}}'
    train("instructgec", "en", "bart", instructgec=table)
    recipe = read_recipe(Path("recipe.toml"), [f"instructgec={table}"])
    task = InstructGecTask(recipe).train()
    pairs = [task.align_pair("My sister like the book.", "My sister likes the book.")] * 5
    batch = task.finish_batch(pairs, recipe.stages[0])
    assert len(batch["labels"]) == 5 * targets_per_pair
    assert len(batch["prompts"]) == prompts_per_target * len(batch["labels"])
    markers = torch.tensor(
        [task.tokenizer.get_token_id(task.markers[n]) for n in ("keep", "replace")]
    )
    assert bool(torch.isin(batch["prompts"], markers).any()) == has_markers
    assert (
        bool((batch["prompts"] == task.tokenizer.get_token_id(task.markers["mask"])).any())
        == has_masks
    )


def test_the_seed_decides_the_weights_and_init_keeps_the_chain(train):
    for output, seed in (("a", 1), ("b", 1), ("c", 2)):
        train("tagger", "en", "roberta", output=output, seed=seed)
    a, b, c = (read_manifest(name)["tagger"]["sha256"] for name in "abc")
    assert a == b != c
    train("tagger", "en", "roberta", init="a", output="d", stages__0__learning_rate=1e-12)
    assert read_manifest("d")["tagger"]["sha256"] == a
    assert [recipe["output"] for recipe in read_manifest("d")["recipes"]] == ["a", "d"]
    assert "already holds a model" in train("tagger", "en", "roberta", output="d", fails=True)


def test_early_stopping_and_a_time_budget(train):
    log = train(
        "tagger",
        "en",
        "roberta",
        500,
        run__patience=2,
        run__validate_every=2,
        stages__0__learning_rate=1e-30,
    )
    assert "step=6 " in log
    assert "step=8 " not in log
    assert "step=2 " not in train(
        "tagger", "en", "roberta", output="timed", stages="[{minutes=1e-9}]"
    )


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"model__lora_rnk": 2}, "did you mean 'lora_rank'"),
        ({"data__0__path": "gone.tsv"}, "gone.tsv does not exist"),
        ({"data__1__noise": "lite"}, "did you mean 'light'"),
        ({"noise__light__mix": "{agrement=1}"}, "did you mean 'agreement'"),
        ({"data__0__path": "en.txt"}, "line 1 has no tab"),
        ({"data__0__matching": "'('"}, "not a valid pattern"),
        ({"data__0__matching": "zzz"}, "that fit `matching`"),
        ({"stages": "[{}]"}, "needs `steps` or `minutes`"),
        ({"stages__0__steps": 0}, "stages[0].steps"),
        ({"init": "nowhere"}, "not a model directory"),
    ],
)
def test_a_bad_recipe_is_named_before_any_work(train, overrides, message):
    assert message in train("tagger", "en", "roberta", fails=True, **overrides)
    assert not Path("out").exists()


def test_workers_make_different_batches(train, monkeypatch):
    seen, step = [], StageTrainer.training_step

    def record_step(trainer, task, batch, *rest):
        seen.append(str(batch["ids"].tolist()))
        return step(trainer, task, batch, *rest)

    monkeypatch.setattr(StageTrainer, "training_step", record_step)
    train("tagger", "en", "roberta", steps=6, run__workers=2)
    assert len(set(seen)) == 6


def test_unusable_data_is_named_without_a_workers_traceback(train):
    Path("same.tsv").write_text("It is.\tIt is.\n" * 3)
    unusable = {
        "data": "[{path='same.tsv'}]",
        "data_dir": Path.cwd(),
        "stages__0__errors_only": "true",
    }
    log = train("tagger", "en", "roberta", fails=True, run__workers=1, **unusable)
    assert "no usable pairs" in log
    assert "Traceback" not in log


@pytest.mark.parametrize("path", RECIPES, ids=lambda path: path.name)
def test_the_projects_recipes_parse(path):
    assert read_recipe(path).stages


ENVIRONMENT = os.environ | {"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else None
TORCHRUN = [
    "-m",
    "torch.distributed.run",
    "--standalone",
    "--local-addr=127.0.0.1",
    "--nproc-per-node=2",
]


@pytest.mark.parametrize("launcher", [[], TORCHRUN])
@pytest.mark.parametrize(("optimizer", "workers"), [("adamw", 0), ("muon", 2)])
def test_sigterm_saves_and_the_same_command_resumes(
    backbones, project, launcher, optimizer, workers
):
    Path("recipe.toml").write_text(tiny.recipe(backbones, "en", "roberta", steps=200))
    command = [
        sys.executable,
        *launcher,
        "-m",
        "gecfix",
        "train",
        "tagger",
        "--config",
        "recipe.toml",
        f"--set=run.optimizer={optimizer}",
        f"--set=run.workers={workers}",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=ENVIRONMENT) as first:
        next(line for line in first.stderr if "step=50 " in line)
        first.send_signal(signal.SIGTERM)
        assert "the same command resumes" in first.stderr.read()
    assert not Path("out/manifest.json").exists()
    second = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=True, env=ENVIRONMENT)
    assert "resuming from" in second.stderr
    assert "step=50 " not in second.stderr
    assert sorted(os.listdir("out")) == ["manifest.json", "tagger.safetensors"]


@pytest.mark.parametrize(
    ("command", "language", "backbone", "option"),
    [
        ("instructgec", "en", "bart", "instructgec.tagger=tagger"),
        ("iln-tagger", "zh", "bert", 'iln={normalization=true, target_text=["zh.txt"]}'),
    ],
)
def test_two_processes_with_workers_train(train, backbones, command, language, backbone, option):
    train("tagger", "en", "roberta", output="tagger")
    Path("recipe.toml").write_text(tiny.recipe(backbones, language, backbone, steps=6))
    arguments = ["train", command, "--config=recipe.toml", f"--set={option}", "--set=run.workers=2"]
    subprocess.run(
        [sys.executable, *TORCHRUN, "-m", "gecfix", *arguments], check=True, env=ENVIRONMENT
    )
    assert read_manifest("out")["recipes"][-1]["command"] == command


def create_numbered_streams(directory, *overrides):
    (directory / "pairs.tsv").write_text("".join(f"line {n}\tLine {n}\n" for n in range(300)))
    (directory / "r.toml").write_text(
        'language="en"\noutput="x"\ndata=[{path="pairs.tsv"}]\nstages=[{steps=1}]'
    )
    recipe = read_recipe(directory / "r.toml", [f"data_dir={directory}", *overrides])
    return recipe, PairStreams(recipe)


def test_a_source_gives_only_its_matching_lines(tmp_path):
    recipe, streams = create_numbered_streams(tmp_path, "data.0.matching='Line 1.$'")
    pairs = islice(streams.stream_training_pairs(recipe.data, Random(0), 0, 1, False), 50)
    targets = {target for _, target in [*pairs, *streams.sample_validation_pairs(recipe.data)]}
    assert targets == {f"Line {n}" for n in range(10, 20)}


def test_precorrect_removes_any_subset_of_errors():
    pair, rng = ("He go to the the park", "He goes to the park."), Random(0)
    sources = {precorrect_pair(pair, 0.5, LANGUAGES["en"], rng) for _ in range(100)}
    assert sources == {
        f"He {verb} to {article} park{stop}"
        for verb in ("go", "goes")
        for article in ("the", "the the")
        for stop in ("", ".")
    }


def test_ranks_and_validation_see_different_lines(tmp_path):
    recipe, streams = create_numbered_streams(tmp_path)
    seen = [
        set(islice(streams.stream_training_pairs(recipe.data, Random(rank), rank, 2, False), 400))
        for rank in (0, 1)
    ]
    seen.append(set(streams.sample_validation_pairs(recipe.data)))
    assert sum(map(len, seen)) == len(set.union(*seen)) == 300


def test_gzipped_m2_is_read_as_running_text(tmp_path):
    m2 = "S He do n't go , ok\nA 1 2|||X|||does|||REQUIRED|||-NONE-|||0\n\n"
    (tmp_path / "a.m2.gz").write_bytes(gzip.compress(m2.encode()))
    assert list(read_pairs(tmp_path / "a.m2.gz", "en")) == [
        ("He don't go, ok", "He doesn't go, ok")
    ]


def test_int8_layers_follow_the_exact_ones_both_ways():
    torch.manual_seed(0)
    exact, x, gradient = (
        torch.nn.Linear(64, 32),
        torch.randn(3, 8, 64, requires_grad=True),
        torch.randn(3, 8, 32),
    )
    results = []
    for layer in (exact, Int8Linear(exact.weight, exact.bias)):
        output = layer(x).float()
        results.append((output, *torch.autograd.grad(output, x, gradient)))
    for expected, actual in zip(*results, strict=True):
        assert (expected - actual).norm() < 0.02 * expected.norm()
