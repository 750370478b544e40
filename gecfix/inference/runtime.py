"""Where CTranslate2 runs, and how work is cut into batches for it."""

import ctypes
import logging
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gecfix.errors import GecfixError
from gecfix.inference.cpu_count import count_usable_cores
from gecfix.settings import Device

_GPU_BATCH_FACTOR = 16
_GPU_COMPUTE_TYPES = ("float16", "int8_float32", "float32")  # in order of preference

_logger = logging.getLogger(__name__)


@dataclass
class Runtime:
    """Loads networks on `device`. `threads` is the number of CPU cores to use; 0 means all."""

    device: Device = "auto"
    threads: int = 0
    is_on_gpu: bool = field(default=False, init=False)  # true while every network is

    @property
    def core_count(self) -> int:
        return self.threads or count_usable_cores()

    def require_device(self) -> None:
        """Raise `GecfixError` if `device` is a GPU that is absent, even on a cached run."""
        if self.device == "cuda":
            import ctranslate2

            if not ctranslate2.get_cuda_device_count():
                raise GecfixError(
                    "--device cuda needs an NVIDIA GPU, and none was found; use --device cpu"
                )

    def load_network(self, kind: str, directory: Path, run_trial: Callable[[Any], object]) -> Any:
        """Load the CTranslate2 class `kind` from `directory`; on a GPU if `run_trial` works."""
        _configure_cpu()
        import ctranslate2

        model_class = getattr(ctranslate2, kind)
        if self.device != "cpu" and ctranslate2.get_cuda_device_count():
            try:
                _load_cublas()
                supported = ctranslate2.get_supported_compute_types("cuda")
                compute_type = next(name for name in _GPU_COMPUTE_TYPES if name in supported)
                model = model_class(str(directory), "cuda", compute_type=compute_type)
                run_trial(model)
            except (RuntimeError, ValueError, OSError) as error:
                if self.device == "cuda":
                    raise GecfixError(
                        f"--device cuda needs a working GPU: {error}; use --device cpu, or "
                        "install the `cuda` extra for the libraries"
                    ) from error
                _logger.warning("The GPU is not usable (%s); using the CPU.", error)
            else:
                self.is_on_gpu = True
                return model
        self.device, self.is_on_gpu = "cpu", False
        try:
            # One replica a core shares the weights, and beats one replica with many threads.
            return model_class(str(directory), inter_threads=self.core_count, intra_threads=1)
        except (RuntimeError, ValueError, MemoryError) as error:
            raise GecfixError(
                f"cannot load {directory}: {error}; run `gecfix models remove --all`"
            ) from error

    def map_batches[Item, Result](
        self,
        process_batch: Callable[[list[Item]], list[Result]],
        items: Sequence[Item],
        get_size: Callable[[Item], int],
        batch_tokens: int,
    ) -> list[Result]:
        """Run `process_batch` on all cores, on `items` of similar size; keep their order."""
        sizes = list(map(get_size, items))
        if self.is_on_gpu:
            batch_tokens *= _GPU_BATCH_FACTOR
        else:  # a small job is still shared between the cores
            batch_tokens = min(batch_tokens, sum(sizes) // self.core_count + 32)
        batches: list[list[int]] = []
        for index in sorted(range(len(items)), key=lambda index: -sizes[index]):
            if not batches or (len(batches[-1]) + 1) * sizes[batches[-1][0]] > batch_tokens:
                batches.append([])
            batches[-1].append(index)
        results: dict[int, Result] = {}
        pool = ThreadPoolExecutor(self.core_count)
        try:
            outputs = pool.map(
                process_batch, ([items[index] for index in batch] for batch in batches)
            )
            for batch, output in zip(batches, outputs, strict=True):
                results.update(zip(batch, output, strict=True))
        finally:
            pool.shutdown(cancel_futures=True)  # Ctrl-C does not wait for the queue
        return [results[index] for index in range(len(items))]


def _configure_cpu() -> None:
    """Set the variables that CTranslate2 reads when its first model loads."""
    import numpy as np

    # Without a cache, a seventh of the time goes to faulting in fresh pages for each layer.
    os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "32")
    # CTranslate2 uses at most AVX2 by default.
    extensions = np.show_config(mode="dicts")["SIMD Extensions"].get("found", ())
    if {"AVX512_SKX", "X86_V4"} & set(extensions):
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")


def _load_cublas() -> None:
    """The `cuda` extra puts cuBLAS among the Python packages, where the linker does not look."""
    for directory in sys.path:
        for pattern in ("lib/libcublas*.so.12", "bin/cublas*64_12.dll"):
            # In reverse order, cublasLt precedes cublas, which depends on it.
            for library in sorted(Path(directory, "nvidia/cublas").glob(pattern), reverse=True):
                ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)
