"""File versions for cache keys. A pinned file keeps the version first read, even if it changes."""

from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from stat import S_ISDIR
from typing import Any

from core.files import folder_parts
from core.progress import Job, T

_KEPT_READINGS = 2
"""The reference and the current table may be two sheets of one workbook."""


@dataclass(frozen=True)
class Version:
    """A file's modification time and size, with the contents that were read at that version."""

    modified: int = 0
    size: int = 0
    parts: frozenset[tuple[str, int, int]] = frozenset()
    """For a folder, each part's path, modification time and size."""
    _readings: dict[Hashable, Any] = field(default_factory=dict, compare=False)

    def read(self, how: Hashable, start: Callable[[], Job[T]]) -> Job[T]:
        """The result of `start`, cached under the key `how`."""
        if (reading := self._readings.get(how)) is None:
            reading = self._readings[how] = yield from start()
            for oldest in list(self._readings)[:-_KEPT_READINGS]:
                self._readings.pop(oldest, None)
        return reading


_pinned: dict[str, Version | None] = {}
"""The version of each pinned path; None until the file is first read."""


def version_of(path: str) -> Version:
    if not path:
        return Version()
    version = _pinned.get(path) or _stat(path)
    if path in _pinned:
        _pinned[path] = version
    return version


def pin(paths: Collection[str]) -> None:
    """Pin these files, and release all others."""
    for path in _pinned.keys() - paths:
        del _pinned[path]
    for path in paths:
        _pinned.setdefault(path, None)


@contextmanager
def pinning(paths: Collection[str]) -> Iterator[None]:
    pin(paths)
    try:
        yield
    finally:
        pin(())


def is_in_memory(path: str) -> bool:
    return _pinned.get(path) is not None


def outdated() -> list[str]:
    """The pinned files that have changed or gone since they were read."""
    return [path for path, held in list(_pinned.items()) if held and held != version_on_disk(path)]


def version_on_disk(path: str | Path) -> Version | None:
    """None if the file is gone."""
    try:
        return _stat(path)
    except OSError:
        return None


def _stat(path: str | Path) -> Version:
    status = Path(path).stat()
    if S_ISDIR(status.st_mode):  # Its own time misses a rewritten part, and moves for other files.
        found = ((part.path, part.stat(follow_symlinks=False)) for part in folder_parts(path))
        return Version(parts=frozenset((name, s.st_mtime_ns, s.st_size) for name, s in found))
    return Version(status.st_mtime_ns, status.st_size)
