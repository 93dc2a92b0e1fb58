"""The files that the user has chosen or agreed to, which any scenario may then read."""

import os
from collections.abc import Iterable
from pathlib import Path

from gui.preferences import recall, remember

MOST_REMEMBERED = 500

_this_run: set[str] = set()
"""Also kept in memory, in case the preferences cannot be saved."""


def trust(paths: Iterable[str | Path]) -> None:
    names = [
        name for path in paths for name in (str(Path(path).absolute()), os.path.realpath(path))
    ]
    _this_run.update(names)
    remember(trusted=list(dict.fromkeys([*names, *recall().trusted]))[:MOST_REMEMBERED])


def is_trusted(path: str) -> bool:
    return path in _this_run or path in recall().trusted
