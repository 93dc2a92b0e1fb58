"""The first paint must not wait for torch or SciPy, so the window knows its jobs by name."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Deferred:
    """A function such as "core.figures.adapt.page:picture". Whoever calls it imports it."""

    name: str

    def __call__(self, *arguments: Any) -> Any:
        return resolve_name(self.name)(*arguments)
