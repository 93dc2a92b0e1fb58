"""Estimates of the error in a simulated world, made without the deployed points' labels."""

from dataclasses import dataclass

import numpy as np

from core.caching import cached_job
from core.classifiers import Classifier
from core.classifiers.model import Model
from core.detect.settings import Experiment
from core.detect.study import Sampler, trained
from core.estimation.belief import Belief
from core.estimation.classification import ClassEstimator, calibrated, confusion
from core.estimation.confidence import ConfidenceEstimates
from core.estimation.metrics import Metric
from core.estimation.outputs import Outputs
from core.estimation.referees import Referees, class_referees
from core.monitoring.monitor import POOL_SIZE
from core.progress import Job, Progress, stage


@dataclass(frozen=True)
class Estimates:
    referees: Belief
    atc: float
    cbpe: float


@dataclass(frozen=True, eq=False)
class Estimators:
    """All three, calibrated on labelled points from the training distribution."""

    model: Model
    referees: ClassEstimator
    confidence: ConfidenceEstimates

    def __call__(self, x: np.ndarray) -> Estimates:
        chances = self.model.probabilities(x)
        belief = self.referees.opinion(x, Outputs(chances.argmax(1))).blind(Metric())
        assert belief is not None
        return Estimates(belief, self.confidence.atc(chances), self.confidence.cbpe(chances))


@cached_job(10)
def estimators(sampler: Sampler, classifier: Classifier) -> Job[Estimators]:
    model = (yield from stage(trained(sampler, classifier), 0, 0.3)).model
    referees = yield from stage(_referees(sampler), 0.3, 0.9)
    held = sampler.sample(sampler.world.no_shift, POOL_SIZE, "pool")
    chances = model.probabilities(held.x)
    outputs = Outputs(chances.argmax(1))
    counts = confusion(outputs.predicted, held.y, sampler.world.classes)
    yield Progress("Calibrating the referees", 0.9)
    ours = calibrated(referees, held.x, outputs, held.y, counts)
    return Estimators(model, ours, ConfidenceEstimates.calibrated(chances, held.y))


def estimators_for(experiment: Experiment) -> Job[Estimators]:
    return estimators(Sampler(experiment.data, experiment.seed), experiment.classifier)


@cached_job(500)
def on_population(experiment: Experiment) -> Job[Estimates]:
    """The estimates from the points on which the true error is measured."""
    estimate = yield from estimators_for(experiment)
    yield Progress("Estimating the error", 1.0)
    return estimate(Sampler(experiment.data, experiment.seed).population(experiment.shift).x)


@cached_job(4)
def _referees(sampler: Sampler) -> Job[Referees]:
    training = sampler.sample(sampler.world.no_shift, sampler.world.size, "training")
    return class_referees(training.x, training.y, sampler.seed)
