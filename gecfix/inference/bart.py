"""InstructGEC's correction stage: BART rewrites a prompted sentence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tokenizers.decoders import DecodeStream

from gecfix.edits.instructions import InstructionTag, PromptBuilder, count_skipped_words
from gecfix.edits.subwords import SubwordTokenizer, TokenIds
from gecfix.edits.words import Word, split_words
from gecfix.inference.runtime import Runtime
from gecfix.models import shortlist
from gecfix.models.manifest import Component, CorrectorConfig
from gecfix.models.store import ensure_installed

_BATCH_TOKENS = 1536  # more is no faster, as padding grows, and takes over 1 GB on two cores
_COPIED_TOKENS_BEFORE_STOP = 2  # tokens copied after the last flag, before decoding stops
_MAX_OFFSET = 8  # how far edits may have moved the output from the source
_UNKNOWN = "\ufffd"


@dataclass
class Rewrite:
    """BART's output. `source_tokens` are the source words after a tokenizer round trip."""

    source_tokens: list[str]
    text: str
    words: list[Word]
    token_ends: list[int]  # in `text`; the last token is the end of the sentence
    log_probabilities: list[float]

    def score_words(self, first: int, last: int) -> float:
        """Return the probability of the words `first` to `last`, and of the next token."""
        start = self.words[first - 1].end if first else 0
        end = self.words[last - 1].end if last else 0
        total = 0.0
        for token_end, log_probability in zip(self.token_ends, self.log_probabilities, strict=True):
            total += log_probability if token_end > start else 0
            if token_end > end:
                break
        return math.exp(total)


@dataclass
class DecodingRequest:
    """A sentence's prompt, and the part of its source that BART rewrites."""

    ids: list[int]
    source: list[int]  # the sentence's tokens, and its end
    min_stop_index: int  # minimum source token index for early stopping
    skipped_count: int = 0  # tokens of the source that BART starts after

    def find_remainder(self, generated: list[int]) -> list[int]:
        """Return the source tokens left to copy, once `generated` is past the last flag."""
        latest = _clip_rare_ids(generated[-_COPIED_TOKENS_BEFORE_STOP:])
        ends = [
            end
            for end in range(
                max(len(generated) - _MAX_OFFSET, _COPIED_TOKENS_BEFORE_STOP),
                len(generated) + _MAX_OFFSET + 1,
            )
            if _clip_rare_ids(self.source[end - _COPIED_TOKENS_BEFORE_STOP : end]) == latest
        ]
        return self.source[ends[0] :] if len(ends) == 1 and ends[0] >= self.min_stop_index else []


def _clip_rare_ids(ids: list[int]) -> list[int]:
    """While decoding, CTranslate2 numbers a rare token by its index in the batch's shortlist."""
    return [min(id_, shortlist.COMMON) for id_ in ids]


class Bart:
    """The BART of `component`, loaded on `runtime`."""

    def __init__(self, component: Component, runtime: Runtime) -> None:
        assert isinstance(component.config, CorrectorConfig)
        directory = ensure_installed(component)
        self.runtime, self.tokenizer = runtime, SubwordTokenizer(directory / "tokenizer.json")
        self.build_prompt = PromptBuilder(
            self.tokenizer, component.config.layout, component.config.markers
        )
        self.lead = component.config.lead
        self.token, self.has_shortlist = (
            self.tokenizer.get_token,
            (directory / shortlist.FILE).exists(),
        )
        self.model = runtime.load_network(
            "Translator",
            directory,
            lambda model: model.translate_batch([[self.token(0)]], max_decoding_length=1),
        )

    def rewrite_sentences(
        self, sentences: Sequence[tuple[Sequence[Word], Sequence[InstructionTag]]]
    ) -> list[Rewrite | None]:
        """Rewrite `sentences` under their instructions; None where decoding did not end."""
        token_ids = [self.tokenizer.encode_words(words) for words, _ in sentences]
        prompts = [
            self._build_request(words, instruction)
            for words, (_, instruction) in zip(token_ids, sentences, strict=True)
        ]
        outputs = self.runtime.map_batches(
            self._generate, prompts, lambda prompt: len(prompt.ids), _BATCH_TOKENS
        )
        return [
            self._decode_output(words, output)
            for words, output in zip(token_ids, outputs, strict=True)
        ]

    def _build_request(
        self, words: Sequence[TokenIds], instruction: Sequence[InstructionTag]
    ) -> DecodingRequest:
        ids, source = (
            self.build_prompt(words, instruction),
            self.tokenizer.build_sequence(words)[1:],
        )
        last_flag = max(
            (position for position, tag in enumerate(instruction) if tag), default=len(words)
        )
        skipped_count = count_skipped_words(instruction, self.lead)
        # With a shortlist, CTranslate2 misreads a forced token that is not a common one.
        while skipped_count and words[skipped_count][0] >= shortlist.COMMON:
            skipped_count -= 1
        min_stop_index, start = (
            sum(map(len, words[:count])) for count in (last_flag, skipped_count)
        )
        return DecodingRequest(ids, source, min_stop_index + _COPIED_TOKENS_BEFORE_STOP, start)

    def _generate(self, prompts: list[DecodingRequest]) -> list[list[tuple[int, float]]]:
        generated = [prompt.source[: prompt.skipped_count] for prompt in prompts]
        log_probabilities = [[0.0] * prompt.skipped_count for prompt in prompts]
        remainders: list[list[int]] = [[] for _ in prompts]

        def collect_step(step: Any) -> bool:
            index = step.batch_id
            if step.step:  # step 0 is the forced <s>
                generated[index].append(step.token_id)
                log_probabilities[index].append(step.log_prob)
                if len(generated[index]) >= prompts[index].min_stop_index - _MAX_OFFSET:
                    remainders[index] = prompts[index].find_remainder(generated[index])
            return bool(remainders[index])

        results = self.model.translate_batch(
            [list(map(self.token, prompt.ids)) for prompt in prompts],
            target_prefix=[
                list(map(self.token, self._get_forced_prefix(prompt))) for prompt in prompts
            ],
            beam_size=1,
            max_input_length=0,
            max_decoding_length=max(len(prompt.ids) for prompt in prompts) + 12,
            return_scores=True,
            return_end_token=True,
            use_vmap=self.has_shortlist,
            callback=collect_step,
        )
        outputs = []
        for prompt, result, probabilities, remainder in zip(
            prompts, results, log_probabilities, remainders, strict=True
        ):
            ids = prompt.source[: prompt.skipped_count]
            ids += map(self.tokenizer.get_token_id, result.hypotheses[0][1:])
            outputs.append([*zip(ids, probabilities), *((id_, 0.0) for id_ in remainder)])
        return outputs

    def _get_forced_prefix(self, prompt: DecodingRequest) -> list[int]:
        """Return the start token and, in mid-sentence, the first source token to rewrite."""
        return [
            self.tokenizer.start,
            *prompt.source[prompt.skipped_count :][: bool(prompt.skipped_count)],
        ]

    def _decode_output(
        self, token_ids: Sequence[TokenIds], output: list[tuple[int, float]]
    ) -> Rewrite | None:
        if not output or output[-1][0] != self.tokenizer.end:
            return None
        tokenizer, unknown = self.tokenizer.tokenizer, self.token(self.tokenizer.unknown)
        stream, text, ends = DecodeStream(skip_special_tokens=False), "", []
        for id_, _ in output[:-1]:
            text += (stream.step(tokenizer, id_) or "").replace(unknown, _UNKNOWN)
            ends.append(len(text))
        source_tokens = tokenizer.decode_batch(
            [list(word) for word in token_ids], skip_special_tokens=False
        )
        return Rewrite(
            [word.replace(unknown, _UNKNOWN).strip() for word in source_tokens],
            text,
            split_words(text),
            [*ends, len(text) + 1],
            [log_probability for _, log_probability in output],
        )
