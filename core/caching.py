"""A cache for jobs, in which concurrent requests with equal arguments share one run."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock, RLock
from typing import Generic
from weakref import ref

from core.progress import Job, P, Progress, T

_WAIT = 0.02
"""Seconds to wait for another thread's step before yielding, so a request can be cancelled."""


class Bulky:
    """Marks a large object: `cached_job` keys on a weak reference to it, so it can be freed."""


class _Running(Generic[T]):
    """A job shared by several requests. Any of them advances it, so any may be cancelled."""

    def __init__(self, job: Job[T]) -> None:
        self.job, self.requests = job, 0
        self._turn, self._step = Lock(), Progress("Computing", 0.0)
        self._end: Exception | None = None

    def follow(self) -> Job[T]:
        told = None
        while self._advance():
            step = self._step
            yield Progress(step.label, step.fraction) if step is told else step
            told = step
        if isinstance(self._end, StopIteration):
            return self._end.value
        assert self._end is not None
        raise self._end

    def _advance(self) -> bool:
        """Take a step, unless another thread is taking one. Returns whether the job goes on."""
        if self._turn.acquire(timeout=_WAIT):
            try:
                if self._end is None:
                    self._step = next(self.job)
            except StopIteration as end:
                self._end = StopIteration(end.value)  # Its traceback would keep this frame alive.
            except Exception as error:
                self._end = error
            finally:
                self._turn.release()
        return self._end is None


def cached_job(size: int) -> Callable[[Callable[P, Job[T]]], Callable[P, Job[T]]]:
    """`lru_cache` for jobs: keeps the last `size` results.

    Requests for a job that is running share it. It is cancelled only when all of them are.
    """

    def decorate(start: Callable[P, Job[T]]) -> Callable[P, Job[T]]:
        results: OrderedDict[Hashable, T] = OrderedDict()
        running: dict[Hashable, _Running[T]] = {}
        lock = RLock()  # Garbage collection may end an abandoned request at any point.

        def begin(*args: P.args, **kwargs: P.kwargs) -> Job[T]:
            return (yield from start(*args, **kwargs))

        @wraps(start)
        def job(*args: P.args, **kwargs: P.kwargs) -> Job[T]:
            key = (*(ref(a) if isinstance(a, Bulky) else a for a in args), *kwargs.items())
            with lock:
                if key in results:
                    results.move_to_end(key)
                    return results[key]
                shared = running.get(key) or running.setdefault(
                    key, _Running(begin(*args, **kwargs))
                )
                shared.requests += 1
            try:
                result = yield from shared.follow()
                with lock:
                    results[key] = result
                    if len(results) > size:
                        results.popitem(last=False)
                return result
            finally:
                with lock:
                    shared.requests -= 1
                    if last := not shared.requests:
                        del running[key]
                if last:
                    shared.job.close()

        return job

    return decorate
