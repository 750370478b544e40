"""The papers' equations, against values worked out without the code under test."""

import math
from collections import Counter
from random import Random

import pytest
import torch

from gecfix.edits.instructions import InstructionTag, PromptBuilder, mask_kept_words
from gecfix.edits.subwords import SubwordTokenizer
from gecfix.models.residual import build_residual_features
from gecfix.training import losses
from gecfix.training.iln import Iln

pytestmark = pytest.mark.torch

# Two target tokens over a vocabulary of two. Only the first differs between the prompts.
PREDICTED = torch.tensor([[0.5, 0.5], [0.2, 0.8]]).log()
GOLD = torch.tensor([[0.9, 0.1], [0.2, 0.8]]).log()
TARGETS = torch.tensor([0, 1])
NLL = -(math.log(0.5 * 0.8) + math.log(0.9 * 0.8)) / 4
KL = (0.5 * math.log(0.5 / 0.9) + 0.5 * math.log(0.5 / 0.1)) / 2
REVERSE_KL = (0.9 * math.log(0.9 / 0.5) + 0.1 * math.log(0.1 / 0.5)) / 2


def compute_entropy(p):
    return -p * math.log(p) - (1 - p) * math.log(1 - p)


JS = (compute_entropy(0.7) - (compute_entropy(0.5) + compute_entropy(0.9)) / 2) / 2


@pytest.mark.parametrize(
    ("outputs", "divergence", "weight", "expected"),
    [
        ([PREDICTED, GOLD], "js", 0, NLL),
        ([PREDICTED, GOLD], "js", 2, NLL + 2 * JS),
        ([GOLD, PREDICTED], "js", 1, NLL + JS),
        ([PREDICTED, GOLD], "kl", 1, NLL + (KL + REVERSE_KL) / 2),
        ([GOLD], "js", 1, -math.log(0.9 * 0.8) / 2),
    ],
)
def test_instructgec_loss(outputs, divergence, weight, expected):
    assert float(losses.compute_total_loss(outputs, TARGETS, divergence, weight)) == pytest.approx(
        expected
    )


@pytest.fixture
def subwords(backbones):
    return SubwordTokenizer(backbones / "bart/tokenizer.json")


def test_only_kept_words_are_masked_in_the_papers_shares(subwords):
    instruction = [
        InstructionTag.KEEP,
        *[InstructionTag.KEEP, InstructionTag.REPLACE, InstructionTag.ADD, InstructionTag.DELETE]
        * 20_000,
    ]
    word, rng = (7, 8), Random(0)
    pieces, subs = mask_kept_words([word] * 80_000, instruction, 0.2, subwords, rng)
    outcomes = Counter(
        (
            before.name,
            after.name,
            "same"
            if new == word
            else "mask"
            if after == InstructionTag.MASK and new == (subwords.mask,)
            else "random",
        )
        for before, after, new in zip(instruction[1:], subs[1:], pieces, strict=True)
    )
    assert outcomes.pop(("KEEP", "MASK", "mask")) == pytest.approx(20_000 * 0.2 * 0.8, rel=0.05)
    assert outcomes.pop(("KEEP", "REPLACE", "random")) == pytest.approx(
        20_000 * 0.2 * 0.1, rel=0.15
    )
    assert set(outcomes) == {(name, name, "same") for name in ("KEEP", "REPLACE", "ADD", "DELETE")}
    assert mask_kept_words([word] * 80_000, instruction, 0.2, subwords, rng)[1] != subs


@pytest.mark.parametrize(
    ("layout", "prompt"),
    [
        ("prefix", "<s> k r r k a d </s> 1 2 3 4 5 </s>"),
        ("inline", "<s> r 1 2 3 4 a d 5 </s>"),
        ("none", "<s> 1 2 3 4 5 </s>"),
    ],
)
def test_prompts(subwords, layout, prompt):
    token = subwords.tokenizer.token_to_id
    make = PromptBuilder(
        subwords, layout, {sub.name.lower(): sub.name.lower()[0] for sub in InstructionTag}
    )
    pieces = [tuple(map(token, word)) for word in ("12", "34", "5")]
    assert make(
        pieces,
        [InstructionTag.KEEP, InstructionTag.REPLACE, InstructionTag.ADD, InstructionTag.DELETE],
    ) == list(map(token, prompt.split()))


def test_residual_variants():
    features = {
        name: build_residual_features(name, 5, 2) for name in ("none", "SA", "SC", "DA", "DC")
    }
    assert features == {"none": [5], "SA": [3], "SC": [2, 3], "DA": [3], "DC": [2, 3]}


def test_iln_exchanges_small_channels_and_remembers_the_mean():
    layer = Iln(4, threshold=0.1)
    layer.weight.data = torch.tensor([2.0, 0.05, 1.0, -1.0])
    layer.target_weight.data = torch.tensor([1.0, 3.0, 0.01, 0.0])
    source = torch.tensor([[1.0, -1.0, 1.0, -1.0]])  # normalized already
    # The live target channels are 1 * -1 and 3 * 1. Channel 1 takes the other one, divided by 4.
    # The live source channels are 2, 1 and 1. Target channels 2 and 3 each take two of them.
    source_output, target_output = layer.exchange_channels(source, -source)
    assert source_output[0].tolist() == pytest.approx([2, -0.25, 1, 1], abs=1e-4)
    assert target_output[0].tolist() == pytest.approx([-1, 3, 0.75, 0.75], abs=1e-4)
    for _ in range(200):
        layer.exchange_channels(source, -source)
    assert layer(source)[0].tolist() == pytest.approx([2, -0.25, 1, 1], abs=1e-3)
    assert layer.compute_penalty().item() == pytest.approx(4.05 + 4.01)
