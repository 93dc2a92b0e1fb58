from concurrent.futures import ThreadPoolExecutor

import pytest

from core.caching import cached_job
from core.progress import Progress, finish


@pytest.fixture
def counted():
    """A job of three steps, and the list of the steps that were really taken."""
    steps = []

    @cached_job(2)
    def job(value):
        try:
            for step in range(3):
                steps.append(step)
                yield Progress("Counting", step / 3)
        except GeneratorExit:
            steps.append("cancelled")
            raise
        return 1 / value

    return job, steps


def test_two_requests_share_one_run(counted):
    job, steps = counted
    first, second = job(2), job(2)
    next(first), next(second)
    assert (finish(second), finish(first), steps) == (0.5, 0.5, [0, 1, 2])


def test_it_is_cancelled_only_with_its_last_request(counted):
    job, steps = counted
    first, second = job(2), job(2)
    next(first), next(second)
    first.close()
    next(second)
    second.close()
    assert steps == [0, 1, 2, "cancelled"]
    assert finish(job(2)) == 0.5


def test_an_error_reaches_every_request_and_is_not_kept(counted):
    job, steps = counted
    requests = [job(0), job(0)]
    list(map(next, requests))
    for request in (*requests, job(0)):
        with pytest.raises(ZeroDivisionError):
            finish(request)
    assert steps == [0, 1, 2] * 2


def test_threads_share_one_run(counted):
    job, steps = counted
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: finish(job(4)), range(40))) == {0.25}
    assert steps == [0, 1, 2]
