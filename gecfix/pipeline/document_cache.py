"""The findings of whole texts, so that an unchanged file is not parsed again."""

import hashlib
from collections.abc import Iterable, Mapping

import msgspec

from gecfix.models.manifest import Model
from gecfix.pipeline.assembly import DocumentFindings
from gecfix.pipeline.cache import Cache
from gecfix.pipeline.code_version import compute_code_version
from gecfix.settings import Settings

_MAX_DOCUMENTS = 20_000
_MAX_FINDINGS = 200  # bounds the size of an entry


class DocumentCache:
    """Caches findings by text and settings. `models` are those that replace shipped ones."""

    def __init__(self, models: Iterable[Model]) -> None:
        namespace = _compute_digest([compute_code_version(), [model.manifest for model in models]])
        self._cache = Cache("texts", DocumentFindings, namespace, _MAX_DOCUMENTS)

    @staticmethod
    def compute_key(text: str, syntax: str, settings: Settings) -> str:
        """Return the key for `text`, covering each of `settings` that affects findings."""
        options = (
            settings.level,
            settings.language,
            settings.message_language,
            settings.select,
            settings.ignore,
            settings.words,
            settings.replacements,
            settings.dialect,
            settings.text_macros,
        )
        return _compute_digest([text, syntax, options])

    def get_findings(self, key: str) -> DocumentFindings | None:
        return self._cache.get_many([key]).get(key)

    def put_findings(self, results: Mapping[str, DocumentFindings]) -> None:
        self._cache.put_many(
            {
                key: result
                for key, result in results.items()
                if sum(map(len, result[:-1])) <= _MAX_FINDINGS
            }
        )


def _compute_digest(data: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(data)).hexdigest()
