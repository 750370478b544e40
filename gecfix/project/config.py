"""Resolve each file's settings: the nearest config file, its overrides, then the command line."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from gecfix.errors import GecfixError
from gecfix.files.decoding import MAX_FILE_SIZE, check_encoding
from gecfix.files.toml import read_toml
from gecfix.project.git import find_project_root, is_repository_root
from gecfix.project.patterns import PathPatterns
from gecfix.project.word_lists import WORD_LIST_NAME, append_word, read_word_list
from gecfix.rules import check_rules
from gecfix.schema import convert
from gecfix.settings import Settings

CONFIG_NAME = "gecfix.toml"
_PYPROJECT_NAME = "pyproject.toml"
_GECFIX_TABLE = re.compile(rb"""tool["'\s]*[.\]=][\s{"']*gecfix""")


class Config:
    """One config file, or the defaults of a project that has none.

    Args:
        path: The absolute path of the file. Paths in `data` are relative to its directory.
        data: The file's keys and values.
        is_trusted: Whether the user named the file. If not, its word lists and baseline must be
            inside its project.
    """

    def __init__(self, path: Path, data: dict[str, Any], is_trusted: bool = False) -> None:
        self.path, self.directory, self._is_trusted = path, path.parent, is_trusted
        settings = convert(data, Settings, path)
        try:
            _check_settings(settings)
            self.word_list_paths = [self._resolve_path(name) for name in settings.word_files]
            baseline = settings.baseline and str(self._resolve_path(settings.baseline))
            self.include = PathPatterns(self.directory, settings.include)
            self.exclude = PathPatterns(self.directory, settings.exclude)
            self._overrides = [
                (PathPatterns(self.directory, override.paths), override)
                for override in settings.overrides
            ]
        except GecfixError as error:
            raise GecfixError(f"{path}: {error}") from None
        listed_words = (word for path in self.word_list_paths for word in read_word_list(path))
        self._settings = replace(
            settings,
            words=(*settings.words, *listed_words),
            model=tuple(
                name if name.startswith("shipped:") else str(self.directory / name)
                for name in settings.model
            ),
            baseline=baseline,
        )

    def get_settings(self, path: Path) -> Settings:
        """Return the settings for the absolute `path`, with every matching override applied."""
        settings = self._settings
        for patterns, override in self._overrides:
            if patterns.match_path(path):
                values = {
                    key: value for key, value in asdict(override).items() if value is not None
                }
                del values["paths"]
                settings = replace(settings, **values | {"words": settings.words + override.words})
        return settings

    def _resolve_path(self, name: str) -> Path:
        path = self.directory / name
        return path if self._is_trusted else _require_inside_project(path, self.directory)


class ConfigResolver:
    """Finds and caches the config and the word lists that apply to each path.

    Args:
        options: `Settings` fields from the command line, which take precedence.
        config_path: A config file to use for every path, instead of the nearest one.
    """

    def __init__(
        self, options: dict[str, Any] | None = None, config_path: Path | None = None
    ) -> None:
        self.options = dict(options or {})
        self._exclude = PathPatterns(Path.cwd(), self.options.pop("exclude", ()))
        _check_choices(*(self.options.get(key) for key in ("select", "ignore", "encoding")))
        self._explicit_config = config_path and _load_explicit_config(_make_absolute(config_path))
        self._default_config = Config(Path.cwd() / CONFIG_NAME, {})
        self._configs: dict[Path, Config | None] = {}
        self._word_lists: dict[Path, list[str]] = {}
        self._words: dict[Path, tuple[str, ...]] = {}
        self._excluded_directories: dict[Path, bool] = {}

    def get_settings(self, path: Path) -> Settings:
        """Return the effective settings for the file at `path`, which need not exist."""
        path = _make_absolute(path)
        settings = self._get_config(path).get_settings(path)
        ignore = self.options.get("ignore", ())
        if "select" not in self.options:  # `--select` overrides the config's `ignore`
            ignore = settings.ignore + ignore
        words = settings.words + self._get_listed_words(path)
        return replace(settings, **self.options | {"ignore": ignore, "words": words})

    def is_included(self, path: Path) -> bool:
        """Return whether the config's `include` matches the file at `path`."""
        path = _make_absolute(path)
        return bool(self._get_config(path).include.match_path(path))

    def is_excluded(self, path: Path, is_directory: bool = False) -> bool:
        """Return whether `--exclude` or a config excludes `path`, a directory if `is_directory`."""
        path = _make_absolute(path)
        return bool(
            self._exclude.match_path(path, is_directory)
            or (not self._explicit_config and self._is_directory_excluded(path.parent))
            or self._get_config(path).exclude.match_path(path, is_directory)
        )

    def add_word(self, path: Path, word: str) -> None:
        """Append `word` to a word list that applies to the file at `path`.

        That is the first of `word-files`, or else the nearest `.gecfix-words` that is not above
        the config, or else a new one beside the config.
        """
        path = _make_absolute(path)
        config = self._get_config(path)
        nearby_paths = [
            list_path
            for list_path in self._find_word_lists(path)
            if config is self._default_config or list_path.is_relative_to(config.directory)
        ]
        candidates = [*config.word_list_paths, *nearby_paths, config.directory / WORD_LIST_NAME]
        append_word(candidates[0], word)

    def _get_config(self, path: Path) -> Config:
        return self._explicit_config or self._find_config(path.parent) or self._default_config

    def _find_config(self, start_directory: Path) -> Config | None:
        visited, config = [], None
        for directory in (start_directory, *start_directory.parents):
            if directory in self._configs:
                config = self._configs[directory]
                break
            visited.append(directory)
            if config := _discover_config(directory):
                break
        self._configs.update(dict.fromkeys(visited, config))
        return config

    def _is_directory_excluded(self, directory: Path) -> bool:
        """Test from the top down, so that a config inside an excluded directory is never read."""
        if directory not in self._excluded_directories:
            is_top = directory == directory.parent or is_repository_root(directory)
            self._excluded_directories[directory] = not is_top and bool(
                self._is_directory_excluded(directory.parent)
                or self._get_config(directory).exclude.match_path(directory, is_directory=True)
            )
        return self._excluded_directories[directory]

    def _find_word_lists(self, path: Path) -> list[Path]:
        """Return each `.gecfix-words` from `path` up to the repository root, then the config's."""
        directories = []
        for directory in path.parents:
            directories.append(directory)
            if is_repository_root(directory):
                break
        return [
            _require_inside_project(directory / WORD_LIST_NAME, directory)
            for directory in dict.fromkeys([*directories, self._get_config(path).directory])
            if os.path.lexists(directory / WORD_LIST_NAME)
        ]

    def _get_listed_words(self, path: Path) -> tuple[str, ...]:
        if path.parent not in self._words:
            list_paths = self._find_word_lists(path)
            for list_path in list_paths:
                if list_path not in self._word_lists:
                    self._word_lists[list_path] = read_word_list(list_path)
            self._words[path.parent] = tuple(
                word for list_path in list_paths for word in self._word_lists[list_path]
            )
        return self._words[path.parent]


def find_config_file(directory: Path) -> Path | None:
    """Return the file in `directory` that configures gecfix, if there is one."""
    config = _discover_config(_make_absolute(directory))
    return directory / config.path.name if config and config.path.exists() else None


def _make_absolute(path: Path) -> Path:
    """Normalize `path` without following symbolic links."""
    return Path(os.path.abspath(path))


def _require_inside_project(path: Path, directory: Path) -> Path:
    """Return `path` if it resolves into the project of `directory`, and not into its `.git`."""
    root, target = find_project_root(directory).resolve(), path.resolve()
    if not target.is_relative_to(root):
        raise GecfixError(f"{path} is outside the project {root}; move it into the project")
    if ".git" in (part.lower() for part in target.relative_to(root).parts):
        raise GecfixError(f"{path} is inside a .git directory; move it into the project")
    return path


def _check_choices(
    select: Sequence[str] | None, ignore: Sequence[str] | None, encoding: str | None
) -> None:
    check_rules([*(select or ()), *(ignore or ())])
    if encoding:
        check_encoding(encoding)


def _check_settings(settings: Settings) -> None:
    """Validate the values that the schema cannot."""
    _check_choices(settings.select, settings.ignore, settings.encoding)
    for override in settings.overrides:
        _check_choices(override.select, override.ignore, override.encoding)
    for key, value in msgspec.to_builtins(settings).items():
        items = value if isinstance(value, list | tuple) else [value]
        if any(isinstance(item, str) and "\0" in item for item in items):
            raise GecfixError(f"`{key}` contains a NUL character")


def _read_gecfix_table(path: Path) -> dict[str, Any] | None:
    """Return the top-level table of `path`, or `[tool.gecfix]` in a `pyproject.toml` layout."""
    data = msgspec.to_builtins(read_toml(path))
    if path.name != _PYPROJECT_NAME and "tool" not in data:
        return dict(data)
    tools = data.get("tool")
    return tools.get("gecfix") if isinstance(tools, dict) else None


def _load_explicit_config(path: Path) -> Config:
    return Config(path, _read_gecfix_table(path) or {}, is_trusted=True)


def _discover_config(directory: Path) -> Config | None:
    """Return the config in `directory`. A repository root without one has the defaults."""
    for path in (directory / CONFIG_NAME, directory / _PYPROJECT_NAME):
        if not os.path.isfile(path):
            continue
        try:
            table = _read_gecfix_table(path)
        except GecfixError:
            if path.name == CONFIG_NAME or _mentions_gecfix_table(path):
                raise
            continue  # another tool's invalid file, such as a project template
        if table is not None:
            return Config(path, table)
    return Config(directory / CONFIG_NAME, {}) if is_repository_root(directory) else None


def _mentions_gecfix_table(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_GECFIX_TABLE.search(file.read(MAX_FILE_SIZE).replace(b"\0", b"")))
