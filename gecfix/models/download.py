"""Download backbone files from the Hugging Face Hub, and verify their checksums."""

import hashlib
import logging
import re
from pathlib import Path

from gecfix.errors import GecfixError, describe_error
from gecfix.files.writing import compute_file_digest

logger = logging.getLogger(__name__)

# The Hub's checksums for the shipped models' backbones, by commit and file name, so that a mirror
# cannot substitute a file. Large files have a SHA-256, and the others a git blob SHA-1.
_PINNED_CHECKSUMS = {
    "e2da8e2f811d1448a5b465c236feacd80ffbac7b": {  # FacebookAI/roberta-base
        "config.json": "8db5e7ac5bfc9ec8b613b776009300fe3685d957",
        "model.safetensors": "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
        "tokenizer.json": "ad0bcbeb288f0d1373d88e0762e66357f55b8311",
    },
    "aadd2ab0ae0c8268c7c9693540e9904811f36177": {  # facebook/bart-base
        "config.json": "7c84a2e277097ae01ff7ecc03d977a930b713058",
        "model.safetensors": "1bd3ac8e5b3ac71c77cf18fbcd8b113e0bfceced94c5cfbbb9a2b4bb4781190b",
        "tokenizer.json": "ad0bcbeb288f0d1373d88e0762e66357f55b8311",
    },
    "8f23c25b06e129b6c986331a13d8d025a92cf0ea": {  # google-bert/bert-base-chinese
        "config.json": "a521dc2845bdddbe822864290c6b928396fc5ee8",
        "model.safetensors": "3404a1ffd8da507042e8161013ba2a4fc49858b4e3f8fbf5ce5724f94883aec3",
        "tokenizer.json": "dd9401af0a4713df0e75066ae78d5bf6fa6c7116",
    },
}
_HTTP_STATUS_HINTS = {
    401: "the repository is private or does not exist; check its name, or set HF_TOKEN",
    403: "access is denied; check HF_TOKEN and any proxy",
    404: "the repository or revision does not exist; check its name and HF_ENDPOINT",
    429: "too many requests; wait and run the command again, or set HF_TOKEN for a higher limit",
}
_verified_files: set[tuple[Path, int]] = set()  # path and mtime; hashing takes up to a second


def download_file(repository: str, filename: str, revision: str | None) -> Path | None:
    """Return a verified file in Hugging Face's cache. A missing or damaged one is downloaded.

    Args:
        repository: The repository's name, such as `facebook/bart-base`.
        filename: The file's path in the repository.
        revision: A commit, branch or tag, or None for the default branch.

    Returns:
        The local path, or None if the repository has no such file.

    Raises:
        GecfixError: The download fails, or has the wrong checksum twice.
    """
    from huggingface_hub import constants, errors, hf_hub_download

    constants.HF_HUB_DISABLE_TELEMETRY = True
    for is_retry in (False, True):
        try:
            path = Path(
                hf_hub_download(repository, filename, revision=revision, force_download=is_retry)
            )
        except errors.RemoteEntryNotFoundError:
            return None
        except Exception as error:  # the HTTP client's errors share no base class with the hub's
            raise GecfixError(
                f"cannot download {filename} of {repository}: {_describe_failure(error)}"
            ) from error
        if _has_valid_checksum(path, _PINNED_CHECKSUMS.get(revision or "", {}).get(filename)):
            return path
        if not is_retry:
            logger.warning("%s of %s is damaged; downloading it again.", filename, repository)
    raise GecfixError(
        f"{filename} of {repository} has the wrong checksum after a second download; "
        "check HF_ENDPOINT and any proxy"
    )


def is_downloaded(repository: str, filename: str, revision: str | None) -> bool:
    """Return whether the cache has `filename` of `repository` at `revision`. Makes no request."""
    from huggingface_hub import try_to_load_from_cache

    try:
        return isinstance(try_to_load_from_cache(repository, filename, revision=revision), str)
    except ValueError:  # not a valid repository name
        return False


def _has_valid_checksum(path: Path, pinned_checksum: str | None) -> bool:
    """Without a `pinned_checksum`, use the Hub's, which is the name of the blob behind `path`."""
    expected, identity = pinned_checksum or path.resolve().name, (path, path.stat().st_mtime_ns)
    if identity in _verified_files or not re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", expected):
        return True
    if len(expected) == 64:
        actual = compute_file_digest(path)
    else:
        header = b"blob %d\0" % path.stat().st_size
        with path.open("rb") as file:
            actual = hashlib.file_digest(file, lambda: hashlib.sha1(header)).hexdigest()
    if actual == expected:
        _verified_files.add(identity)
    return actual == expected


def _describe_failure(error: BaseException) -> str:
    from huggingface_hub import constants, errors

    causes = [error]
    while cause := causes[-1].__cause__:
        causes.append(cause)
    for cause in causes:
        if isinstance(cause, errors.OfflineModeIsEnabled):
            return (
                "offline mode is on; unset HF_HUB_OFFLINE, or copy the converted models from "
                "another machine (see docs/models.md)"
            )
        if isinstance(cause, errors.HfHubHTTPError):
            status = cause.response.status_code
            return f"HTTP {status}: {_HTTP_STATUS_HINTS.get(status, 'run the command again later')}"
        if isinstance(cause, errors.HFValidationError):
            return "it is neither a directory nor a valid repository name"
    message = describe_error(causes[-1]).partition("\n")[0].rstrip(".")
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
        return f"{message}; free some space in {constants.HF_HUB_CACHE}, or set HF_HOME"
    if "proxy" in message.lower():
        return f"{message}; HTTPS_PROXY and ALL_PROXY take http://, https:// or socks5:// URLs"
    return f"{message}; check the network, or set HF_ENDPOINT to a mirror (see docs/models.md)"
