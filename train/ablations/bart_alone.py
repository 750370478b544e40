"""Score BART's own sentences, as the InstructGEC paper does: no thresholds, guesses or guards.

python train/ablations/bart_alone.py MODEL GOLD.m2
"""

import sys
from pathlib import Path

from gecfix.edits.alignment import align
from gecfix.edits.detokenize import detokenize
from gecfix.edits.instructions import InstructionTag, build_gold_instruction
from gecfix.edits.words import split_word_texts, split_words
from gecfix.evaluation.gold import GoldData, read_gold
from gecfix.evaluation.metrics import score_outputs
from gecfix.inference.bart import Bart
from gecfix.inference.runtime import Runtime
from gecfix.inference.tagger import Tagger
from gecfix.models.manifest import Model

SENTENCES = 1000
LONGEST = 30  # words; a little over the longest that the ablation's models train on
FLAG_THRESHOLD = 0.5  # the paper takes the tagger's likeliest label


def main(directory: str, path: Path) -> None:
    model, gold, runtime = Model.open(directory), read_gold(path), Runtime("cpu", 1)
    assert model.corrector and model.manifest.corrector
    pairs = [
        (detokenize(source.split()), detokenize(targets[0].split()))
        for source, targets in zip(gold.sources, gold.references, strict=True)
        if len(source.split()) <= LONGEST
    ][:SENTENCES]
    sources, bart = [split_words(source) for source, _ in pairs], Bart(model.corrector, runtime)
    if model.manifest.corrector.layout == "none":
        kinds = {"no": [[InstructionTag.KEEP] * (len(words) + 1) for words in sources]}
    else:
        kinds = {
            "predicted": [
                t.build_instruction(FLAG_THRESHOLD)
                for t in Tagger(model, runtime).tag_sentences(sources)
            ],
            "gold": [
                build_gold_instruction(len(old), align(old, new))
                for old, new in (map(split_word_texts, pair) for pair in pairs)
            ],
        }
    texts = GoldData("en", "lines", [s for s, _ in pairs], [[target] for _, target in pairs], None)
    for kind, instructions in kinds.items():
        rewrites = bart.rewrite_sentences(list(zip(sources, instructions, strict=True)))
        outputs = [r.text if r else old for r, old in zip(rewrites, texts.sources, strict=True)]
        total = score_outputs("aligned", texts, outputs).total
        figures = (
            f"P {total.precision:.1f}, R {total.recall:.1f}, F0.5 {total.compute_f_score():.1f}"
        )
        print(f"{directory}, {kind} instructions: {figures}")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
