"""One run, from its first batch to its last, under a policy of retraining."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter

import numpy as np

from core.caching import Bulky, cached_job
from core.detect.over_time.future import Future
from core.detect.over_time.service import Arrivals, Service, brief_of, service
from core.detect.over_time.settings import Policy, Prices
from core.detect.settings import Experiment
from core.detect.study import TRUTH_SIZE, Purchase
from core.monitoring.sequential import SEQUENTIAL
from core.monitoring.sequential.kind import Reading
from core.progress import Job, Progress, stage
from core.worlds.world import Sample

SETTLING = 10
"""For this many batches, an alarm does not replace a new model."""


@dataclass(frozen=True, eq=False)
class Lifetime(Bulky):
    """All that happened in one run."""

    arrivals: Arrivals
    policy: Policy
    services: dict[int, Service]
    """By the first batch that it meets, each model."""
    orders: list[int]
    """The batches after which a new model was ordered. It arrives with its labels."""
    losses: np.ndarray
    """(batches,): the number of mistakes, or the sum of squared errors."""
    evidence: dict[str, np.ndarray]
    """By monitor, (batches,). Monitors start again with each model."""
    estimates: np.ndarray
    """(batches,): the label-free estimate of the error, or NaN."""

    @property
    def future(self) -> Future:
        return self.arrivals.future

    def since(self, t: int) -> int:
        """The first batch of the model that meets batch t."""
        return max(start for start in self.services if start <= t)

    @cached_property
    def used(self) -> np.ndarray:
        """(batches, 3): the mistakes, labels and retrainings so far."""
        ordered = np.bincount(np.array(self.orders, int), minlength=len(self.losses))
        watched = bool(self.policy.monitor) and SEQUENTIAL[self.policy.monitor].needs_labels
        labels = ordered * self.policy.labels + watched * self.arrivals.batch_size
        return np.column_stack([self.losses, labels, ordered]).cumsum(0)

    def bill(self, prices: Prices, t: int) -> np.ndarray:
        """(3,): the cost of the mistakes, labels and retrainings up to batch t."""
        return self.used[t] * (prices.mistake, prices.label, prices.retraining)


@cached_job(12)
def run(
    experiment: Experiment, future: Future, policy: Policy, names: tuple[str, ...], number: int
) -> Job[Lifetime]:
    """Run `number`, watched by the named monitors and the policy's."""
    names = tuple(dict.fromkeys([*names, *filter(None, [policy.monitor])]))
    arrivals = Arrivals(
        experiment.data, future, experiment.test.batch_size, experiment.seed, number
    )
    blank = np.full(future.batches, np.nan)
    found = Lifetime(
        arrivals, policy, {}, [], blank.copy(), {n: blank.copy() for n in names}, blank
    )
    t, bought = 0, None
    while t < future.batches:
        done = t / future.batches
        found.services[t] = yield from stage(service(experiment, bought), done, done)
        t, order = yield from _serve(experiment, found, t)
        if order is not None:
            found.orders.append(order)
            bought = Purchase(future.shift_at(order), policy.labels)
    return found


def _serve(experiment: Experiment, found: Lifetime, since: int) -> Job[tuple[int, int | None]]:
    """Fills in one model's batches. Returns the next one's first batch, and when it was ordered."""
    arrivals, future, policy = found.arrivals, found.future, found.policy
    serving, names, t = found.services[since], list(found.evidence), since
    watch = yield from serving.watch(names, brief_of(experiment), future.delay, arrivals.run, since)
    order = next((at for at in policy.orders if since <= at < future.batches), None)

    def end() -> int:
        return future.batches if order is None else min(future.batches, order + 1 + future.delay)

    while t < end():
        yield Progress("Playing the run", t / future.batches)
        stop = min(arrivals.block_end(t), end())
        rows = serving.read(arrivals.rows(t, stop), names)
        evidence = watch.update(rows)
        found.losses[t:stop] = rows[Reading.LOSS].reshape(stop - t, -1).sum(1)
        for name, values in evidence.items():
            found.evidence[name][t:stop] = values
        if (estimates := watch.estimated(evidence)) is not None:
            found.estimates[t:stop] = estimates
        if order is None and policy.monitor in evidence:
            alarms = t + np.flatnonzero(evidence[policy.monitor] >= 1)
            order = next(
                (at for at in alarms.tolist() if not since or at >= since + SETTLING), None
            )
        t = stop
    return end(), order


def true_errors(found: Lifetime, budget: int) -> Job[np.ndarray]:
    """(batches,): the error on a large sample of each batch's world, `budget` rows in all."""
    starts, errors = list(found.services), np.empty(found.future.batches)
    stretches = [
        (found.services[since], *stretch)
        for since, until in zip(starts, [*starts[1:], len(errors)], strict=True)
        for stretch in found.future.stretches(since, until)
    ]
    size = int(np.clip(budget // len(stretches), 50, TRUTH_SIZE))
    together = TRUTH_SIZE // size
    for serving, group in groupby(stretches, itemgetter(0)):
        own = list(group)
        for first in range(0, len(own), together):
            yield Progress("Measuring the true error", own[first][2] / len(errors))
            some = own[first : first + together]
            sampler = serving.study.sampler
            points = Sample.joined([sampler.sample(each[1], size, "truth") for each in some])
            means = serving.loss(points).reshape(len(some), -1).mean(1)
            for (*_, start, stop), mean in zip(some, means, strict=True):
                errors[start:stop] = mean
    return errors
