"""Lazy imports and deferred calls, so that the first paint waits for neither torch nor SciPy.

`later.figures.export.export_plots` stands for that function of `core`, and imports it only when it
is called. To mypy it is the function itself, so its name and its arguments are checked.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T", covariant=True)


@dataclass(frozen=True)
class Call(Generic[T]):
    """A function with its arguments. It compares by value, so a repeated request can be skipped."""

    function: Callable[..., T]
    arguments: tuple[Any, ...]

    def __call__(self) -> T:
        return self.function(*self.arguments)


def call(function: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> Call[T]:
    assert not named, "only positional arguments are compared"
    return Call(function, arguments)


@dataclass(frozen=True)
class _Name:
    dotted: str

    def __getattr__(self, name: str) -> "_Name":
        if name.startswith("_"):
            raise AttributeError(name)
        return _Name(f"{self.dotted}.{name}")

    def __call__(self, *arguments: Any) -> Any:
        module, _, function = self.dotted.rpartition(".")
        return resolve_name(f"{module}:{function}")(*arguments)


if TYPE_CHECKING:
    # mypy knows only the modules that are listed here.
    import core.adapt.formats.bif
    import core.adapt.formats.genie
    import core.adapt.formats.hugin
    import core.adapt.formats.json_files
    import core.adapt.formats.xmlbif
    import core.adapt.network_jobs
    import core.classifiers.mlp.fine_tuning
    import core.classifiers.mlp.variational
    import core.data.findings
    import core.detect.estimates
    import core.figures.adapt.editor
    import core.figures.adapt.graph
    import core.figures.adapt.log_jobs
    import core.figures.adapt.page
    import core.figures.adapt.tables
    import core.figures.animation
    import core.figures.data.outputs
    import core.figures.data.over_time
    import core.figures.data.page
    import core.figures.data.preview
    import core.figures.detect.curves
    import core.figures.detect.estimates
    import core.figures.detect.harm_map
    import core.figures.detect.live
    import core.figures.detect.over_time.bill
    import core.figures.detect.over_time.futures
    import core.figures.detect.over_time.page
    import core.figures.detect.over_time.plane
    import core.figures.detect.over_time.timeline
    import core.figures.detect.page
    import core.figures.detect.quality
    import core.figures.detect.remedies
    import core.figures.detect.sketches
    import core.figures.detect.tally
    import core.figures.detect.theory
    import core.figures.detect.uncertainty
    import core.figures.detect.view
    import core.figures.detect.witnesses
    import core.figures.export
    import core.figures.fonts
    import core.figures.formula
    import core.homework.making
    import core.homework.marking
    import core.lessons.adapt_measures
    import core.lessons.adapt_mystery
    import core.lessons.answer_key
    import core.lessons.detect_measures
    import core.lessons.detect_mystery
    import core.lessons.handout

    later = core
else:
    later = _Name("core")
