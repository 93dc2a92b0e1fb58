"""Each stage of a computation is cached on what it reads."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from weakref import ref

from core.progress import Job, P, T


class Bulky:
    """A large result. A cached job that takes it as an argument does not keep it in memory."""


def cached_job(size: int) -> Callable[[Callable[P, Job[T]]], Callable[P, Job[T]]]:
    """`lru_cache` for jobs: keeps the last `size` results. A cancelled job leaves nothing."""

    def decorate(start: Callable[P, Job[T]]) -> Callable[P, Job[T]]:
        results: OrderedDict[Hashable, T] = OrderedDict()
        lock = Lock()

        @wraps(start)
        def job(*args: P.args, **kwargs: P.kwargs) -> Job[T]:
            key = (*(ref(a) if isinstance(a, Bulky) else a for a in args), *kwargs.items())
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
