"""Long computations are generators: each `yield` reports progress and is a point to cancel at."""

from collections import OrderedDict
from collections.abc import Callable, Generator, Hashable
from dataclasses import dataclass, replace
from functools import wraps
from threading import Lock
from typing import Any, ParamSpec, TypeAlias, TypeVar

T = TypeVar("T")
P = ParamSpec("P")


@dataclass(frozen=True)
class Progress:
    label: str
    fraction: float
    partial: Any = None
    """A coarse or unfinished result, of the job's own type, to show meanwhile."""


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


def as_job(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Job[T]:
    """A plain call, as a job with no steps."""
    yield from ()
    return function(*args, **kwargs)


def stage(
    job: Job[T], start: float = 0.0, end: float = 1.0, show: Callable[[T], Any] | None = None
) -> Job[T]:
    """Run `job` as the part of a larger one from `start` to `end`.

    `show` turns its partial results into the larger job's. Without it they are dropped.
    """
    try:
        while True:
            step = next(job)
            partial = show(step.partial) if show and step.partial is not None else None
            yield replace(step, fraction=start + (end - start) * step.fraction, partial=partial)
    except StopIteration as done:
        return done.value
    finally:
        job.close()


def cached_job(size: int) -> Callable[[Callable[P, Job[T]]], Callable[P, Job[T]]]:
    """`lru_cache` for jobs: keeps the last `size` results. A cancelled job leaves nothing."""

    def decorate(start: Callable[P, Job[T]]) -> Callable[P, Job[T]]:
        results: OrderedDict[Hashable, T] = OrderedDict()
        lock = Lock()

        @wraps(start)
        def job(*args: P.args, **kwargs: P.kwargs) -> Job[T]:
            key = (args, tuple(kwargs.items()))
            with lock:
                if key in results:
                    results.move_to_end(key)
                    return results[key]
            result = yield from start(*args, **kwargs)
            with lock:
                results[key] = result
                if len(results) > size:
                    results.popitem(last=False)
            return result

        return job

    return decorate
