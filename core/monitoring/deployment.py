"""A trained model, its reference data and its monitors, whether the rows are simulated or real."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.caching import cached_job
from core.classifiers.classifier import Classifier
from core.classifiers.model import Adversary, Model
from core.classifiers.rivals import RIVALS
from core.classifiers.rivals.method import Problem
from core.monitoring import MONITORS
from core.monitoring.dpddm import Dpddm
from core.monitoring.monitor import POOL_SIZE, Batch, Monitor, Reference, Uses
from core.monitoring.optimised import OptimisedDpddm, calibrate_optimised
from core.monitoring.settings import Search
from core.monitoring.verdict import Verdict
from core.progress import Job, Progress, stage
from core.streams import stream, subsample

_KEPT = 16
"""Cache size: enough for a sweep that retrains at each value, plus the other pages' models."""
_PARTIAL_DELAY = 0.05
"""Seconds before the first partial result, so that quick verdicts appear together."""


@dataclass(frozen=True)
class Deployment:
    dpddm: Dpddm | OptimisedDpddm | None
    """The calibrated D-PDDM, which holds the rivals. None if the model can have none."""
    reference: Reference | None = None
    """None for a monitor loaded from a file, which can run only the tests that use rivals."""

    @property
    def model(self) -> Model:
        return self.reference.model if self.reference else self.with_rivals.rivals.model

    @property
    def with_rivals(self) -> Dpddm | OptimisedDpddm:
        """`dpddm`, asserted not to be None."""
        assert self.dpddm is not None
        return self.dpddm

    @property
    def known(self) -> Reference:
        """`reference`, asserted not to be None."""
        assert self.reference is not None
        return self.reference

    @property
    def fixed(self) -> Dpddm:
        """`dpddm`, asserted to use the same rivals for every batch."""
        assert isinstance(self.dpddm, Dpddm)
        return self.dpddm

    def monitor(self, name: str) -> Monitor:
        """The named monitor, calibrated. Each call gives the same object, so it can key a cache."""
        kind = MONITORS[name]
        if Uses.RIVALS in kind.uses:
            return kind.calibrate(self.with_rivals)
        kept = self.known.monitors
        return kept.get(name) or kept.setdefault(name, kind.calibrate(self.known))

    def observe(
        self, batch: Batch, names: Sequence[str], new_rng: Callable[[], np.random.Generator]
    ) -> Job[dict[str, Verdict]]:
        """Each monitor's verdict on one batch. They are interleaved, so quick ones end first."""
        running = {name: stage(self.monitor(name).test(batch, new_rng())) for name in names}
        found: dict[str, Verdict] = {}
        shows_from = time.monotonic() + _PARTIAL_DELAY
        while running:
            for name, job in list(running.items()):
                try:
                    next(job)
                except StopIteration as done:
                    found[name] = done.value
                    del running[name]
                partial = dict(found) if time.monotonic() > shows_from else None
                yield Progress("Running the other tests", len(found) / len(names), partial)
        return found

    def run(
        self, name: str, trials: Iterable[tuple[Batch, np.random.Generator]]
    ) -> Job[np.ndarray]:
        """One monitor's p-value on each batch of a sequence, tested with the given randomness."""
        monitor, found = self.monitor(name), []
        for batch, rng in trials:
            yield Progress("Testing batches", 0.0)
            found.append((yield from stage(monitor.test(batch, rng), 0, 0)).p_value)
        return np.array(found)

    def held_out(self) -> Batch:
        """The calibration pool as a batch, with the rivals' disagreement on it."""
        return Batch(self.known.pool, self.fixed.pool)

    def calibrated_on(self, rows: np.ndarray) -> "Deployment":
        """A copy whose pool has only these rows, so that the other rows can be tested."""
        dpddm = replace(self.fixed, pool=self.fixed.pool[rows])
        return Deployment(dpddm, replace(self.known, pool=self.known.pool[rows]))


def train(
    classifier: Classifier,
    x: np.ndarray,
    y: np.ndarray,
    classes: int,
    pool: np.ndarray,
    seed: int,
    widening: float = 1.0,
) -> Job[Reference]:
    """The `Reference` of the classifier fitted to x and y. `pool` is held-out, unlabelled rows."""
    model = yield from classifier.fit(x, y, classes, seed)
    pool = subsample(pool, POOL_SIZE, stream(seed, "pool"))
    return Reference(x, y, classes, pool, classifier, model, seed, widening)


def deploy(reference: Reference, search: Search, batch_size: int = 0) -> Job[Deployment]:
    """Find the rivals and calibrate D-PDDM. Only rivals found per batch need `batch_size`."""
    if not reference.classes or reference.classifier.without_rivals:
        return Deployment(None, reference)
    m = batch_size if RIVALS[search.method].per_batch else 0
    return Deployment((yield from _calibrated(reference, search, m)), reference)


@cached_job(_KEPT)
def _calibrated(reference: Reference, search: Search, m: int) -> Job[Dpddm | OptimisedDpddm]:
    method, seed = RIVALS[search.method], reference.seed
    usual = search.model_copy(update={"rounds": Search().rounds})
    if search != usual and not method.per_batch:  # Reuse the rivals if only `rounds` differs.
        return replace((yield from deploy(reference, usual)).fixed, rounds=search.rounds)
    limits = search.tolerance, search.prior_sd, reference.widening, search.count
    problem = Problem(reference.model, reference.x, reference.y, *limits, seed)
    found = yield from stage(method.find(problem), 0, 0 if method.per_batch else 0.8)
    if isinstance(found, Adversary):
        return (yield from calibrate_optimised(found, reference.pool, m, search.rounds, seed))
    disagreement = yield from stage(found.disagreement(reference.pool), 0.8, 1)
    return Dpddm(found, disagreement, search.rounds, seed)
