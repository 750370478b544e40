"""One language's model behind its cache. Nothing is loaded until a sentence is new."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from gecfix.edits.candidate import Candidate
from gecfix.inference.runtime import Runtime
from gecfix.inference.windows import map_windows
from gecfix.languages import LANGUAGES
from gecfix.languages.base import Engine
from gecfix.models.manifest import Model
from gecfix.pipeline.cache import Cache
from gecfix.pipeline.code_version import compute_code_version
from gecfix.pipeline.levels import Thresholds
from gecfix.pipeline.scoring import CandidateScore, score_features

_MAX_CACHED_SENTENCES = 500_000
_MAX_RECENT_SENTENCES = 20_000


class Corrector:
    """Finds and scores the candidates of `model`; `use_cache` enables the disk cache."""

    def __init__(self, model: Model, runtime: Runtime, use_cache: bool) -> None:
        self.model, self.runtime = model, runtime
        self._cache = None
        if use_cache:
            namespace = str([compute_code_version(), *(c.config for c in model.components)])
            self._cache = Cache("sentences", list[Candidate], namespace, _MAX_CACHED_SENTENCES)
        self._recent: dict[str, list[Candidate]] = {}  # keeps an editor fast without a disk cache

    @cached_property
    def engine(self) -> Engine:
        return LANGUAGES[self.model.manifest.language].create_engine(self.model, self.runtime)

    @property
    def thresholds(self) -> Thresholds:
        return self.model.calibration.thresholds

    def score_features(self, features: Mapping[str, float]) -> CandidateScore:
        """Evaluate the model's scorer on a candidate's `features`."""
        return score_features(self.model.calibration.scorer, features)

    def find_candidates(self, sentences: Sequence[str]) -> dict[str, list[Candidate]]:
        """Return the unscored candidates of each of `sentences`."""
        distinct = list(dict.fromkeys(sentences))
        results = {text: self._recent[text] for text in distinct if text in self._recent}
        if self._cache:
            results |= self._cache.get_many([text for text in distinct if text not in results])
        if missing := [text for text in distinct if text not in results]:
            computed = dict(zip(missing, map_windows(self.engine, missing), strict=True))
            if self._cache:
                self._cache.put_many(computed)
            results |= computed
        if len(self._recent) > _MAX_RECENT_SENTENCES:
            self._recent.clear()
        self._recent |= results
        return results
