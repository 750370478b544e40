"""The shipped networks in plain transformers: fp32, greedy, sorted batches of 32, every sentence.

Prints the seconds that the sentences took, without start-up. Chinese gets one encoder pass.
"""

import sys
import time
from pathlib import Path

import torch
import transformers
from safetensors.numpy import load_file

from gecfix.edits.subwords import PLACEHOLDER_TOKEN
from gecfix.edits.words import PLACEHOLDER
from gecfix.models.backbone import Backbone
from gecfix.models.export import MergedWeights
from gecfix.models.manifest import Model


def main(language: str, path: Path) -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    component = Model.open(f"shipped:{language}").components[-1]
    name, revision = component.config.backbone, component.config.revision
    kind = (
        transformers.AutoModelForSeq2SeqLM
        if language == "en"
        else transformers.AutoModelForMaskedLM
    )
    model = kind.from_pretrained(name, revision=revision, dtype=torch.float32).eval()
    weights = MergedWeights(
        Backbone(name, revision), load_file(component.weights), component.config.lora_scale
    )
    for key, parameter in model.base_model.named_parameters():
        parameter.data = torch.tensor(weights[key])
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision)
    sentences = sorted(
        path.read_text().replace(PLACEHOLDER, PLACEHOLDER_TOKEN).splitlines(), key=len
    )
    start = time.perf_counter()
    with torch.inference_mode():
        for first in range(0, len(sentences), 32):
            batch = tokenizer(
                sentences[first : first + 32],
                padding=True,
                truncation=True,
                max_length=512,
                return_tensors="pt",
            )
            if language == "en":
                model.generate(
                    **batch,
                    num_beams=1,
                    no_repeat_ngram_size=0,
                    max_length=batch.input_ids.shape[1] + 12,
                )
            else:
                model(**batch)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
