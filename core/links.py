"""Paths in a scenario or lesson: relative to its folder, and read outside it only if trusted."""

import os
from collections.abc import Callable
from pathlib import Path

from core.data.settings import FILE_NOUNS, LEFT_OUT, DataSettings

Trust = Callable[[str], bool]
"""Whether the user has chosen the file at this absolute path, or agreed to its being read."""


def trust_nothing(_: str) -> bool:
    return False


def trust_everything(_: str) -> bool:
    return True


def folder_of(document: Path) -> Path:
    return Path(os.path.realpath(document)).parent


def located(stored: str, folder: Path) -> str:
    """The absolute path of a file that a document in `folder` names. The disk is not touched."""
    return os.path.normpath(folder / stored)


def may_read(path: str, folder: Path, trusted: Trust) -> bool:
    """Whether `path` is trusted or inside `folder`.

    The name is checked before links are resolved, since resolving can contact a network share.
    """
    named_inside = Path(path).is_relative_to(folder)
    return trusted(path) or (named_inside and Path(os.path.realpath(path)).is_relative_to(folder))


def linked(data: DataSettings, folder: Path, trusted: Trust) -> DataSettings:
    """The settings with paths resolved against `folder`, and those not to be read in `withheld`."""
    paths = {name: located(stored, folder) for name, stored in _paths(data).items()}
    withheld = [path for path in paths.values() if not may_read(path, folder, trusted)]
    return data.changed({**paths, "withheld": withheld}) if paths else data


def portable(data: DataSettings, folder: Path) -> DataSettings:
    """Settings to store in `folder`, with paths relative to it."""
    return data.changed({name: _relative(path, folder) for name, path in _paths(data).items()})


def _relative(path: str, folder: Path) -> str:
    if Path(path).absolute().drive != folder.drive:
        return path
    real = Path(os.path.realpath(Path(path).parent), Path(path).name)
    return Path(os.path.relpath(real, folder)).as_posix()


def _paths(data: DataSettings) -> dict[str, str]:
    return {name: path for name in FILE_NOUNS if (path := data.get(name)) not in ("", LEFT_OUT)}
