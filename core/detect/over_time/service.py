"""A model in service in a simulated world, and what monitors read of the rows that it meets."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from core.caching import Bulky, cached_job
from core.classifiers import Classifier
from core.classifiers.rivals import RIVALS, rivals_for
from core.detect.estimates import estimators
from core.detect.over_time.future import Future
from core.detect.settings import Experiment
from core.detect.study import Purchase, Sampler, Study, deployed
from core.errors import InputError
from core.monitoring import DPDDM
from core.monitoring.monitor import POOL_SIZE
from core.monitoring.sequential import SEQUENTIAL
from core.monitoring.sequential.disagreement import RIVALS_USED
from core.monitoring.sequential.kind import Brief, Reading
from core.monitoring.sequential.scores import shift_scores, with_confidence
from core.monitoring.sequential.watch import Readings, Watchers, readings_for
from core.monitoring.settings import Search
from core.progress import Job, Progress, as_job, finish, stage
from core.streams import stream
from core.worlds.world import Draws, Sample, World

_BLOCK_ROWS = 2500


@dataclass(frozen=True)
class Arrivals:
    """The batches of one run. A batch's random draws depend only on its number and the run's."""

    world: World
    future: Future
    batch_size: int
    seed: int
    run: int

    @property
    def block(self) -> int:
        """How many batches are drawn at a time."""
        return _BLOCK_ROWS // self.batch_size

    def block_end(self, t: int) -> int:
        return min((t // self.block + 1) * self.block, self.future.batches)

    def rows(self, start: int, stop: int) -> Sample:
        """The rows of these batches, which must lie within one block."""
        (block, skipped), m = divmod(start, self.block), self.batch_size
        rng = stream(self.seed, "arrivals", self.run, block)
        draws, zero = Draws.make(self.block * m, *self.world.draws_per_point, rng), start - skipped
        parts = [
            self.world.place(draws[(first - zero) * m : (last - zero) * m], shift)
            for shift, first, last in self.future.stretches(start, stop)
        ]
        return Sample.joined(parts)


@dataclass(frozen=True, eq=False)
class Service(Bulky):
    study: Study
    _readers: dict[Reading, Callable[[np.ndarray], np.ndarray] | None] = field(default_factory=dict)

    def loss(self, rows: Sample) -> np.ndarray:
        model = self.study.model
        if self.study.world.classes:
            return (model.predict(rows.x) != rows.y).astype(float)
        return (model.logits(rows.x)[:, 0] - rows.y) ** 2

    def read(self, rows: Sample, names: Iterable[str]) -> Readings:
        """The loss, and what the named monitors read. Call it after `watch`."""
        return {Reading.LOSS: self.loss(rows), **self._unlabelled(rows.x, readings_for(names))}

    def watch(
        self, names: Iterable[str], brief: Brief, delay: int, run: int, since: int = 0
    ) -> Job[Watchers]:
        """The monitors, started on unlabelled rows that are like the model's training rows."""
        wanted = frozenset(readings_for(names) - {Reading.LOSS})
        for reading in wanted - self._readers.keys():
            yield Progress("Preparing the monitors", 0)
            self._readers[reading] = yield from stage(self._reader(reading), 0, 0)
        reference: dict[Reading, np.ndarray] = {}
        for reading in wanted:
            reference |= yield from _reference(self, reading, run, since)
        ties = stream(self.study.sampler.seed, "ties", run, since)
        return Watchers(names, reference, brief, delay, ties)

    def reference_rows(self, run: int, since: int = 0) -> np.ndarray:
        """Each run has its own, so that runs are independent."""
        sampler, world = self.study.sampler, self.study.world
        rng = stream(sampler.seed, "reference", run, since)
        return world.place(Draws.make(POOL_SIZE, *world.draws_per_point, rng), sampler.origin).x

    def _unlabelled(self, x: np.ndarray, wanted: Iterable[Reading]) -> dict[Reading, np.ndarray]:
        return {reading: read(x) for reading in wanted if (read := self._readers.get(reading))}

    def _reader(self, reading: Reading) -> Job[Callable[[np.ndarray], np.ndarray] | None]:
        known, dpddm = self.study.deployment.known, self.study.deployment.dpddm
        if reading is Reading.SCORES:
            return shift_scores(known)
        if reading is Reading.COLUMNS:
            return partial(with_confidence, known.model)
        if reading is Reading.DISAGREEMENT:
            return (lambda x: finish(dpddm.rivals.disagreement(x))) if dpddm else None
        found = yield from estimators(self.study.sampler, known.classifier)
        return found.doubt if found.referees else None


@cached_job(16)
def _reference(service: Service, reading: Reading, run: int, since: int) -> Job[Readings]:
    return as_job(service._unlabelled, service.reference_rows(run, since), [reading])


def service(experiment: Experiment, bought: Purchase | None = None) -> Job[Service]:
    """The experiment's model or, with `bought`, the same classifier trained on those rows."""
    world, search = experiment.data, experiment.rivals
    if why := world.unready(world.no_shift):
        raise InputError(f"{why}.")
    if RIVALS[search.method].per_batch:  # A bet on a rival needs it to stay the same.
        search = search.changed({"method": next(iter(rivals_for(experiment.classifier.kind)))})
    search = search.changed({"count": min(search.count, RIVALS_USED)})
    return _service(Sampler(world, experiment.seed, bought), experiment.classifier, search)


@cached_job(24)
def _service(sampler: Sampler, classifier: Classifier, search: Search) -> Job[Service]:
    return Service((yield from deployed(sampler, classifier, search, 0)))


def brief_of(experiment: Experiment, graded: bool = False) -> Brief:
    test = experiment.test
    return Brief(test.alpha, test.batch_size, not experiment.data.classes, graded)


def cannot(experiment: Experiment, name: str) -> str:
    """Why the sequential monitor cannot watch this model, or ""."""
    return experiment.cannot(DPDDM) if SEQUENTIAL[name].reads is Reading.DISAGREEMENT else ""


def able(experiment: Experiment) -> tuple[str, ...]:
    return tuple(name for name in SEQUENTIAL if not cannot(experiment, name))
