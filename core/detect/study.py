"""A deployment in a simulated world, where the truth is known. Each stage is cached."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.caching import Bulky, cached_job
from core.classifiers import Classifier
from core.classifiers.model import Model, class_logits, likeliest
from core.classifiers.rivals import RIVALS
from core.detect.settings import Experiment
from core.errors import InputError
from core.monitoring.deployment import Deployment, deploy, train
from core.monitoring.harm import HARMFUL_GROWTH, is_harmful, spelled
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
class Purchase:
    """Labelled rows of a shifted world, bought to train a new model."""

    shift: Shift
    labels: int

    @property
    def held_out(self) -> int:
        return self.labels // 5


@dataclass(frozen=True)
class Sampler:
    """A world's seeded samples. All shifts transform the same random draws."""

    world: World
    seed: int
    bought: Purchase | None = None
    """What the model learns from, if not the world's own training set."""

    @property
    def origin(self) -> Shift:
        """The state of the world that the model learns from."""
        return self.bought.shift if self.bought else self.world.no_shift

    def sample(self, shift: Shift, count: int, purpose: str) -> Sample:
        return self.world.place(self._draws(count, purpose), shift)

    def training(self) -> Sample:
        if bought := self.bought:
            draws = self._draws(bought.labels - bought.held_out, "retraining")
            return self.world.retraining(draws, bought.shift)
        return self.world.training(self._draws(self.world.size, "training"))

    def held_out(self) -> Sample:
        """The labelled points from which the calibration pool is taken."""
        return self.sample(self.origin, POOL_SIZE, "pool")

    def validation(self) -> Sample:
        """The held-out points whose labels are known."""
        return self.held_out()[: self.bought.held_out if self.bought else None]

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

    def truth(self, shift: Shift | None = None, size: int = TRUTH_SIZE) -> "Truth":
        """The model's true error and mean confidence under `shift`; by default, no shift."""
        return truth(self.sampler, self.model, shift or self.world.no_shift, size)


@dataclass(frozen=True)
class Truth:
    error: float
    """For a regression, the mean squared error."""
    classes: int
    confidence: float = np.nan
    """The mean probability that the model gives to its own prediction."""
    by_group: tuple[float, ...] = ()
    """The error in each of the world's groups, or else in each class. NaN if it has no points."""

    @property
    def text(self) -> str:
        return spelled(self.error, self.classes)

    @property
    def at_chance(self) -> bool:
        """Whether the model is about as good as a uniform guess, or worse."""
        return self.classes > 0 and self.error >= 0.9 * (1 - 1 / self.classes)

    def is_worse_than(self, other: "Truth") -> bool:
        if self.classes:
            return is_harmful(other.error, self.error)
        return self.error >= (1 + HARMFUL_GROWTH) * other.error


def study(experiment: Experiment) -> Job[Study]:
    """The experiment's trained and calibrated deployment. It does not depend on the shift."""
    if why := experiment.data.unready(experiment.shift):
        raise InputError(f"{why}.")
    search, sampler = experiment.rivals, Sampler(experiment.data, experiment.seed)
    m = experiment.test.batch_size if RIVALS[search.method].per_batch else 0
    return deployed(sampler, experiment.classifier, search, m)


@cached_job(_KEPT)
def trained(sampler: Sampler, classifier: Classifier) -> Job[Reference]:
    world = sampler.world
    training, pool = sampler.training(), sampler.held_out().x
    return train(
        classifier, training.x, training.y, world.classes, pool, sampler.seed, world.widening
    )


@cached_job(_KEPT)
def deployed(sampler: Sampler, classifier: Classifier, search: Search, m: int) -> Job[Study]:
    reference = yield from stage(trained(sampler, classifier), 0, 0.6)
    return Study(sampler, (yield from stage(deploy(reference, search, m), 0.6, 1)))


@lru_cache(16)
def truth(sampler: Sampler, model: Model, shift: Shift, size: int = TRUTH_SIZE) -> Truth:
    world, points = sampler.world, sampler.sample(shift, size, "truth")
    logits = model.logits(points.x)
    if not world.classes:
        return Truth(float(np.mean((logits[:, 0] - points.y) ** 2)), 0)
    wrong, scores = likeliest(logits) != points.y, class_logits(logits).T.copy()
    confidence = np.mean(1 / np.exp(scores - scores.max(0)).sum(0))
    if (even := world.balanced(shift)) != shift:
        by_group = truth(sampler, model, even, size).by_group
        return Truth(float(wrong.mean()), world.classes, float(confidence), by_group)
    groups = points.y if points.groups is None else points.groups
    count = len(world.group_names or world.class_names)
    with np.errstate(invalid="ignore"):
        rates = np.bincount(groups, wrong, count) / np.bincount(groups, minlength=count)
    return Truth(float(wrong.mean()), world.classes, float(confidence), tuple(rates.tolist()))


@lru_cache(16)
def _draws(count: int, normals: int, uniforms: int, seed: int, purpose: str, key: int) -> Draws:
    return Draws.make(count, normals, uniforms, stream(seed, purpose, key))
