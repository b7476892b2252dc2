"""A user's habits, from `tfgec.toml` or the `[tool.tfgec]` table of `pyproject.toml`."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from tfgec.errors import TfgecError
from tfgec.messages import TITLES, category
from tfgec.text.files import read_one_of_set
from tfgec.text.tokens import tokenize

_KEYS = ("dictionary", "ignore")


@dataclass(frozen=True, slots=True)
class Settings:
    """Words to leave alone, in lower case, and error types not to report."""

    dictionary: frozenset[str] = frozenset()
    ignore: frozenset[str] = frozenset()

    def extended(self, dictionary: Iterable[str] = (), ignore: Iterable[str] = ()) -> "Settings":
        """Add words, and types such as `M:PUNCT`, `PUNCT` or `VERB` (which has `VERB:SVA`)."""
        tokens = (token.word for entry in dictionary for token in tokenize(entry))
        words = {word.lower() for word in tokens if word[0].isalpha()}
        types = {name.upper() for name in ignore}
        return replace(self, dictionary=self.dictionary | words, ignore=self.ignore | types)

    def ignores(self, error_type: str) -> bool:
        kind = category(error_type)
        family = kind.partition(":")[0]
        return not self.ignore.isdisjoint((error_type, kind, family, error_type[:2] + family))


def find_settings(folder: Path, encoding: str | None = None) -> Settings | None:
    """Read the nearest settings in a folder or above it."""
    folder = folder.resolve()
    for parent in (folder, *folder.parents):
        for path in (parent / "tfgec.toml", parent / "pyproject.toml"):
            if path.is_file() and (settings := read_settings(path, encoding)):
                return settings
    return None


def read_settings(path: Path, encoding: str | None = None) -> Settings | None:
    """Read one file. A `pyproject.toml` with no table for us gives nothing."""
    try:
        table = tomllib.loads(read_one_of_set(path, encoding))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise TfgecError(f"{path}: not valid TOML: {error}") from error
    match table:
        case {"tool": {"tfgec": dict(ours)}}:
            table = ours
        case _ if path.name == "pyproject.toml":
            return None
    for key, value in table.items():
        if key not in _KEYS:
            raise TfgecError(f"{path}: unknown setting {key!r}; use {' or '.join(_KEYS)}")
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise TfgecError(f'{path}: {key} must be a list of strings, as in {key} = ["…"]')
    check_types(table.get("ignore", ()), str(path))
    return Settings().extended(**table)


def check_types(names: Iterable[str], where: str) -> None:
    """Refuse a name that no error type has, as it would silently ignore nothing."""
    for name in names:
        if category(name.upper()) not in TITLES:
            raise TfgecError(f"{where}: unknown error type {name!r}; use {', '.join(TITLES)}")
