"""Turn words into a backbone's token ids, word by word, so that tags and tokens line up."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from tokenizers import Tokenizer

from gecfix.edits.words import PLACEHOLDER, Word
from gecfix.errors import GecfixError

# To a pretrained model, X reads as the name of anything.
PLACEHOLDER_TOKEN = "X"
MAX_WORD_TOKENS = 8  # tokens; further tokens of a word carry no grammatical information
# bert-base-chinese lacks these marks; it knows their counterparts.
_LOOKALIKES = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "—": "-", "…": "."})

TokenIds = tuple[int, ...]


class SubwordTokenizer:
    """The tokenizer in `tokenizer_file`, with the ids of its special tokens."""

    def __init__(self, tokenizer_file: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.start, self.end = (
            self._find_special_id("<s>", "[CLS]"),
            self._find_special_id("</s>", "[SEP]"),
        )
        self.pad, self.mask = (
            self._find_special_id("<pad>", "[PAD]"),
            self._find_special_id("<mask>", "[MASK]"),
        )
        self.unknown = self._find_special_id("<unk>", "[UNK]")
        self.encode_word = lru_cache(maxsize=100_000)(self._encode_word)

    def _find_special_id(self, *names: str) -> int:
        ids: list[int | None] = [self.tokenizer.token_to_id(name) for name in names]
        return next(id_ for id_ in ids if id_ is not None)

    def get_token(self, id_: int) -> str:
        """Return the token for `id_`."""
        return self.tokenizer.id_to_token(id_) or f"<unused {id_}>"

    def get_token_id(self, token: str) -> int:
        """Return the id of `token`. Raises `GecfixError` if there is none."""
        id_ = self.tokenizer.token_to_id(token)
        if id_ is None:
            raise GecfixError(f"the backbone has no token '{token}'; set `instructgec.markers`")
        return id_

    def _encode_word(self, word: str) -> TokenIds:
        word = word.replace(PLACEHOLDER, PLACEHOLDER_TOKEN)
        for spelling in (word, word.lower().translate(_LOOKALIKES)):
            ids = self.tokenizer.encode(spelling, add_special_tokens=False).ids
            if self.unknown not in ids:
                break
        return tuple(ids[:MAX_WORD_TOKENS]) or (self.unknown,)

    def encode_words(self, words: Sequence[Word]) -> list[TokenIds]:
        """Return the token ids of each of `words`, which depend on a preceding space."""
        token_ids, end = [], words[0].start if words else 0
        for word in words:
            token_ids.append(self.encode_word(" " + word.text if word.start > end else word.text))
            end = word.end
        return token_ids

    def encode_vocabulary_word(self, word: str) -> TokenIds:
        """Return the token ids of `word` as it occurs in mid-sentence."""
        return self.encode_word(" " + word if word[0].isalnum() else word)

    def build_sequence(self, token_ids: Sequence[TokenIds]) -> list[int]:
        """Concatenate `token_ids` between the start and end tokens."""
        return [self.start, *(id_ for word in token_ids for id_ in word), self.end]
