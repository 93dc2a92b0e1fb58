import weakref

import pytest

from core.caching import Bulky, cached_job
from core.progress import Progress, as_job, finish, stage


def counting(to, log):
    try:
        for step in range(to):
            yield Progress("Counting", step / to, partial=step)
        log.append(to)
        return to
    finally:
        log.append("closed")


def test_a_stage_fills_its_share_of_the_larger_job():
    steps = []
    assert finish(stage(counting(2, []), 0.5, 0.7, show=str), steps.append) == 2
    assert [(step.fraction, step.partial) for step in steps] == [(0.5, "0"), (0.6, "1")]


def test_a_cancelled_job_is_closed_and_not_cached():
    log = []
    job = cached_job(2)(lambda to: counting(to, log))
    with pytest.raises(ZeroDivisionError):
        finish(job(3), lambda _: 1 / 0)
    assert log == ["closed"]
    assert finish(job(3)) == finish(job(3)) == 3
    assert log == ["closed", 3, "closed"]


def test_the_cache_drops_what_was_used_longest_ago():
    log = []
    job = cached_job(2)(lambda to: counting(to, log))
    for to in (1, 2, 1, 3, 1, 2):
        finish(job(to))
    assert [entry for entry in log if entry != "closed"] == [1, 2, 3, 2]


def test_a_cache_does_not_keep_a_bulky_argument_alive():
    calls = []

    @cached_job(4)
    def job(_):
        return as_job(calls.append, "ran")

    model = Bulky()
    for _ in range(2):
        finish(job(model))
    watcher = weakref.ref(model)
    del model
    assert calls == ["ran"] and watcher() is None
