"""Long computations are generators: each `yield` reports progress and is a point to cancel at."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, ParamSpec, TypeAlias, TypeVar

T = TypeVar("T")
P = ParamSpec("P")


@dataclass(frozen=True)
class Progress:
    label: str
    fraction: float
    partial: Any = None
    """A coarse or unfinished result, of the job's own type, to show meanwhile."""
    warning: str = ""
    """A sentence that the user must see, though the job goes on."""


Job: TypeAlias = Generator[Progress, None, T]


def finish(job: Job[T], watch: Callable[[Progress], object] = lambda _: None) -> T:
    """Run a job to its end. `watch` sees each step, and cancels the job by raising."""
    try:
        while True:
            watch(next(job))
    except StopIteration as end:
        return end.value
    finally:
        job.close()


def is_ready(job: Job[T]) -> bool:
    """Whether the job ends at once, as a cached one does. If not, it is cancelled."""
    with closing(job):
        return next(job, None) is None


def as_job(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Job[T]:
    """A plain call, as a job with no steps."""
    yield from ()
    return function(*args, **kwargs)


def stage(
    job: Job[T],
    start: float = 0.0,
    end: float = 1.0,
    show: Callable[[T], Any] | None = None,
    label: str = "",
) -> Job[T]:
    """Run `job` with its progress rescaled to [start, end], and return its result.

    `show` turns its partial results into the larger job's. Without it they are dropped.
    `label` stands in for its own labels.
    """
    try:
        while True:
            step = next(job)
            partial = show(step.partial) if show and step.partial is not None else None
            fraction = start + (end - start) * step.fraction
            yield replace(step, label=label or step.label, fraction=fraction, partial=partial)
    except StopIteration as done:
        return done.value
    finally:
        job.close()
