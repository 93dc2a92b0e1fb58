"""The stages of an experiment on the sine data, each cached on the settings that it reads."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from core.caching import Bulky, cached_job
from core.classifiers.mlp.network import Perceptron
from core.classifiers.mlp.training import train
from core.detect.settings import MAX_BATCH, Data, Experiment, Search, Training
from core.detect.shifts import Shift
from core.monitoring import BASELINES, DPDDM
from core.monitoring.dpddm import POOL_SIZE, Monitor, fit_monitor
from core.monitoring.optimised import OptimisedMonitor, fit_optimised
from core.monitoring.two_sample import Reference, prepare
from core.monitoring.verdict import Detector
from core.progress import Job, stage
from core.streams import stream
from core.worlds.sine import NO_SHIFT, Draws, Sample

TRUTH_SIZE = 4000
BLOCK = 20
"""Fresh batches are drawn, tested and cached this many at a time."""

_KEPT = 10
"""Enough for a sweep over a slider that retrains, and the picture above it."""

AnyMonitor: TypeAlias = Monitor | OptimisedMonitor


@dataclass(frozen=True, eq=False)
class Model(Bulky):
    """The deployed classifier, and the world that it was trained in."""

    data: Data
    seed: int
    training: Sample
    pool: Sample
    network: Perceptron

    def batches(self, shift: Shift, m: int, block: int) -> np.ndarray:
        """(BLOCK, m, d): the inputs of the batches numbered from `block` × BLOCK."""
        draws = Draws.make(m * BLOCK, self.data.dims, stream(self.seed, "batches", block))
        return draws.place(shift, self.data.overlap).x.reshape(m, BLOCK, -1).swapaxes(0, 1)

    def batch(self, shift: Shift, m: int, number: int) -> Sample:
        """One of `batches`, with its labels. A larger m adds points to it."""
        block, place = divmod(number, BLOCK)
        draws = _draws(MAX_BATCH * BLOCK, self.data.dims, self.seed, "batches", block)
        return draws[place : m * BLOCK : BLOCK].place(shift, self.data.overlap)

    def chance(self, number: int) -> np.random.Generator:
        """The randomness of a test on that batch."""
        return stream(self.seed, "test", number)

    def sample(self, shift: Shift, count: int, purpose: str) -> Sample:
        """The same points for every shift, moved by it."""
        draws = _draws(count, self.data.dims, self.seed, purpose, 0)
        return draws.place(shift, self.data.overlap)

    def population(self, shift: Shift) -> Sample:
        """The large labelled sample on which true errors are measured."""
        return self.sample(shift, TRUTH_SIZE, "truth")


@dataclass(frozen=True, eq=False)
class Study(Bulky):
    model: Model
    monitor: AnyMonitor


@dataclass(frozen=True)
class Truth:
    error: float
    confidence: float
    """The mean probability that f gives to its own prediction."""


def study(experiment: Experiment) -> Job[Study]:
    search = experiment.rivals
    batch_size = experiment.test.batch_size if search.method == "optimised" else 0
    return _study(experiment.data, experiment.classifier, experiment.seed, search, batch_size)


@cached_job(_KEPT)
def trained(data: Data, classifier: Training, seed: int) -> Job[Model]:
    training, pool = (
        _draws(count, data.dims, seed, purpose, 0).place(NO_SHIFT, data.overlap)
        for count, purpose in ((data.size, "training"), (POOL_SIZE, "pool"))
    )
    network = yield from train(training.x, training.y, 2, classifier, seed)
    return Model(data, seed, training, pool, network)


@cached_job(_KEPT)
def _study(data: Data, classifier: Training, seed: int, search: Search, m: int) -> Job[Study]:
    if search != search.for_rivals():
        usual = yield from _study(data, classifier, seed, search.for_rivals(), m)
        assert isinstance(usual.monitor, Monitor)
        return Study(usual.model, replace(usual.monitor, rounds=search.rounds))
    model = yield from stage(trained(data, classifier, seed), 0, 0.6)
    known = model.network, model.training.x, model.training.y, model.pool.x
    if search.method == "laplace":
        # In many dimensions f is so sure far from the data that at s no rival might contradict it.
        search = search.widened(float(np.clip(data.dims / 4, 1, 6)))
    job: Job[AnyMonitor] = (
        fit_optimised(*known, search, m, seed)
        if search.method == "optimised"
        else fit_monitor(*known, search, seed)
    )
    return Study(model, (yield from stage(job, 0.6, 1)))


def detector(name: str, study: Study) -> Detector:
    return study.monitor.test if name == DPDDM else _baseline(name, study.model)


@lru_cache(len(BASELINES))
def _baseline(name: str, model: Model) -> Detector:
    known = model.training.x, model.training.y, model.pool.x, model.network
    return prepare(name, Reference(*known))


@lru_cache(8)
def truth(model: Model, shift: Shift) -> Truth:
    population = model.population(shift)
    logits = model.network.logits(population.x)[:, 0]
    confidence = np.mean(1 / (1 + np.exp(-np.abs(logits))))
    return Truth(float(np.mean((logits > 0) != population.y)), float(confidence))


@lru_cache(16)
def _draws(count: int, dims: int, seed: int, purpose: str, key: int) -> Draws:
    return Draws.make(count, dims, stream(seed, purpose, key))
