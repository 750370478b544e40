"""Backbones of a few thousand weights, with the shapes and tokenizers of the real ones."""

import itertools
import json

import torch
import transformers
from tokenizers import (
    ByteLevelBPETokenizer,
    Tokenizer,
    decoders,
    models,
    normalizers,
    pre_tokenizers,
)

ENGLISH = [
    f"{who} {verb} {what}."
    for who, verb, what in itertools.product(
        ["The cat", "My sister", "A teacher"],
        ["sees", "likes", "wants"],
        ["the book", "an apple", "the small dog"],
    )
]
CHINESE = [
    "".join(parts) + "。"
    for parts in itertools.product(
        ["我们", "他的朋友", "老师"], ["喜欢", "看到了", "需要"], ["这个问题", "一本书", "图书馆"]
    )
]
SIZES = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 64,
}
BART_SIZES = {"d_model": 64, "max_position_embeddings": 1024} | {
    f"{side}_{key}": value
    for side in ("encoder", "decoder")
    for key, value in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 64))
}


def byte_tokenizer():
    tokenizer = ByteLevelBPETokenizer()
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    tokenizer.train_from_iterator(
        [*ENGLISH, "a = ^ ~ _", "a like want see"] * 2,
        400,
        special_tokens=specials,
        show_progress=False,
    )
    return tokenizer


def bert_vocabulary():
    words = sorted({*"".join(CHINESE), *"提地得x", *" ".join(ENGLISH).replace(".", " .").split()})
    return [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *(f"[unused{n}]" for n in range(1, 6)),
        *words,
    ]


def bert_tokenizer():
    tokenizer = Tokenizer(
        models.WordPiece({word: n for n, word in enumerate(bert_vocabulary())}, unk_token="[UNK]")
    )
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False)
    tokenizer.pre_tokenizer, tokenizer.decoder = (
        pre_tokenizers.BertPreTokenizer(),
        decoders.WordPiece(),
    )
    return tokenizer


def build(directory):
    """roberta, bert, bart, and bart-zh: like fnlp's, a BART with only a BERT `vocab.txt`."""
    torch.manual_seed(0)
    tokenizers = {"roberta": byte_tokenizer(), "bart": byte_tokenizer(), "bert": bert_tokenizer()}
    bytes_size, bert_size = tokenizers["bart"].get_vocab_size(), len(bert_vocabulary())
    chinese_ids = {
        "pad_token_id": 0,
        "bos_token_id": 2,
        "eos_token_id": 3,
        "decoder_start_token_id": 3,
        "forced_eos_token_id": 3,
    }
    backbones = {
        "roberta": transformers.RobertaForMaskedLM(
            transformers.RobertaConfig(
                vocab_size=bytes_size, max_position_embeddings=514, initializer_range=0.2, **SIZES
            )
        ),
        "bert": transformers.BertForMaskedLM(
            transformers.BertConfig(vocab_size=bert_size, initializer_range=0.2, **SIZES)
        ),
        "bart": transformers.BartModel(
            transformers.BartConfig(vocab_size=bytes_size, init_std=0.1, **BART_SIZES)
        ),
        "bart-zh": transformers.BartModel(
            transformers.BartConfig(vocab_size=bert_size, init_std=0.1, **BART_SIZES, **chinese_ids)
        ),
    }
    for name, backbone in backbones.items():
        backbone.save_pretrained(directory / name)
        if name in tokenizers:
            tokenizers[name].save(str(directory / name / "tokenizer.json"))
    (directory / "bart-zh/vocab.txt").write_text("\n".join(bert_vocabulary()) + "\n")
    (directory / "bart-zh/tokenizer_config.json").write_text(
        json.dumps({"tokenizer_class": "BertTokenizer"})
    )
    for language, clean, right, wrong in (
        ("en", ENGLISH, "likes", "like"),
        ("zh", CHINESE, "问题", "问提"),
    ):
        (directory / f"{language}.txt").write_text("\n".join(clean) + "\n")
        (directory / f"{language}.tsv").write_text(
            "".join(f"{line.replace(right, wrong)}\t{line}\n" for line in clean)
        )


def recipe(directory, language, backbone, steps=4):
    mix = (
        "agreement = 1, missing_article = 1"
        if language == "en"
        else "missing_word = 1, doubled = 1"
    )
    return f"""
        language = "{language}"
        output = "out"
        data_dir = "{directory}"
        data = [{{ path = "{language}.tsv" }}, {{ path = "{language}.txt", noise = "light" }}]
        noise.light = {{ rates = [0, 0.1], mix = {{ {mix} }} }}
        model = {{ backbone = "{directory / backbone}", lora_rank = 4 }}
        run = {{ batch_tokens = 128, precision = "fp32", threads = 1, validation_examples = 20 }}
        [[stages]]
        steps = {steps}
        warmup_steps = 1
        learning_rate = 0.01
    """
