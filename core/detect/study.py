"""A deployment in a simulated world, where the truth is known. Each stage is cached."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.caching import Bulky, cached_job
from core.classifiers import Classifier
from core.classifiers.model import Model
from core.classifiers.rivals import RIVALS
from core.detect.settings import Experiment
from core.monitoring.deployment import Deployment, deploy, train
from core.monitoring.monitor import POOL_SIZE, Reference
from core.monitoring.settings import MAX_BATCH, Search
from core.progress import Job, stage
from core.streams import stream
from core.worlds.world import Draws, Sample, Shift, World

TRUTH_SIZE = 4000
BLOCK = 20
"""Fresh batches are drawn, tested and cached this many at a time."""

_KEPT = 10
"""Cache size: enough for a sweep that retrains at each value, plus the main plot."""


@dataclass(frozen=True)
class Sampler:
    """A world's seeded samples. All shifts transform the same random draws."""

    world: World
    seed: int

    def sample(self, shift: Shift, count: int, purpose: str) -> Sample:
        return self.world.place(self._draws(count, purpose), shift)

    def population(self, shift: Shift) -> Sample:
        """The large labelled sample on which true errors are measured."""
        return self.sample(shift, TRUTH_SIZE, "truth")

    def batches(self, shift: Shift, m: int, block: int) -> np.ndarray:
        """(BLOCK, m, d): the inputs of the batches numbered from `block` × BLOCK."""
        rng = stream(self.seed, "batches", block)
        draws = Draws.make(m * BLOCK, *self.world.draws_per_point, rng)
        return self.world.place(draws, shift).x.reshape(m, BLOCK, -1).swapaxes(0, 1)

    def batch(self, shift: Shift, m: int, number: int) -> Sample:
        """Batch `number`, with its labels. A larger m keeps its rows and adds more."""
        block, place = divmod(number, BLOCK)
        draws = self._draws(MAX_BATCH * BLOCK, "batches", block)
        return self.world.place(draws[place : m * BLOCK : BLOCK], shift)

    def rng(self, number: int) -> np.random.Generator:
        """The random generator for a test on batch `number`."""
        return stream(self.seed, "test", number)

    def _draws(self, count: int, purpose: str, key: int = 0) -> Draws:
        return _draws(count, *self.world.draws_per_point, self.seed, purpose, key)


@dataclass(frozen=True, eq=False)
class Study(Bulky):
    sampler: Sampler
    deployment: Deployment

    @property
    def world(self) -> World:
        return self.sampler.world

    @property
    def model(self) -> Model:
        return self.deployment.model

    def truth(self, shift: Shift | None = None) -> "Truth":
        """The model's true error and mean confidence under `shift`; by default, no shift."""
        return truth(self.sampler, self.model, shift or self.world.no_shift)


@dataclass(frozen=True)
class Truth:
    error: float
    confidence: float
    """The mean probability that the model gives to its own prediction."""


def study(experiment: Experiment) -> Job[Study]:
    """The experiment's trained and calibrated deployment. It does not depend on the shift."""
    search, sampler = experiment.rivals, Sampler(experiment.data, experiment.seed)
    m = experiment.test.batch_size if RIVALS[search.method].per_batch else 0
    return _study(sampler, experiment.classifier, search, m)


@cached_job(_KEPT)
def trained(sampler: Sampler, classifier: Classifier) -> Job[Reference]:
    world = sampler.world
    training = sampler.sample(world.no_shift, world.size, "training")
    pool = sampler.sample(world.no_shift, POOL_SIZE, "pool").x
    return train(
        classifier, training.x, training.y, world.classes, pool, sampler.seed, world.widening
    )


@cached_job(_KEPT)
def _study(sampler: Sampler, classifier: Classifier, search: Search, m: int) -> Job[Study]:
    reference = yield from stage(trained(sampler, classifier), 0, 0.6)
    return Study(sampler, (yield from stage(deploy(reference, search, m), 0.6, 1)))


@lru_cache(8)
def truth(sampler: Sampler, model: Model, shift: Shift) -> Truth:
    population = sampler.population(shift)
    logits = model.logits(population.x)[:, 0]
    confidence = np.mean(1 / (1 + np.exp(-np.abs(logits))))
    return Truth(float(np.mean((logits > 0) != population.y)), float(confidence))


@lru_cache(16)
def _draws(count: int, normals: int, uniforms: int, seed: int, purpose: str, key: int) -> Draws:
    return Draws.make(count, normals, uniforms, stream(seed, purpose, key))
