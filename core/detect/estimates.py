"""Estimates of the error in a simulated world, made without the deployed points' labels."""

from dataclasses import dataclass

import numpy as np

from core.caching import cached_job
from core.classifiers import Classifier
from core.classifiers.model import Model
from core.detect.settings import Experiment
from core.detect.study import Sampler, trained
from core.estimation import classification, regression
from core.estimation.belief import Belief
from core.estimation.confidence import ConfidenceEstimates
from core.estimation.estimator import Estimator
from core.estimation.metrics import Loss, Metric
from core.estimation.outputs import Outputs
from core.estimation.referees import Referees, class_referees, number_referees
from core.progress import Job, Progress, stage
from core.worlds import World


@dataclass(frozen=True)
class Estimates:
    referees: Belief
    atc: float = np.nan
    cbpe: float = np.nan
    """These two need classes."""


@dataclass(frozen=True, eq=False)
class Estimators:
    """All three, calibrated on labelled points from the training distribution."""

    of: tuple[Sampler, Classifier]
    """What the model was trained from. Training it again gives the same model."""
    model: Model
    referees: Estimator | None = None
    """None if the training points lack a class."""
    confidence: ConfidenceEstimates | None = None

    def __call__(self, x: np.ndarray) -> Estimates | None:
        if self.referees is None:
            return None
        if self.confidence is None:
            said, peers = self.model.logits(x)[:, 0], []
        else:
            chances = self.model.probabilities(x)
            said, peers = (
                chances.argmax(1),
                [self.confidence.atc(chances), self.confidence.cbpe(chances)],
            )
        belief = self.referees.opinion(x, Outputs(said)).blind(Metric())
        return Estimates(belief, *peers) if belief else None

    def doubt(self, x: np.ndarray) -> np.ndarray:
        """(n,): the loss that the referees expect on each row."""
        assert self.referees is not None
        said = self.model.predict(x) if self.confidence else self.model.logits(x)[:, 0]
        return self.referees.doubt(x, Outputs(said))


@cached_job(10)
def estimators(sampler: Sampler, classifier: Classifier) -> Job[Estimators]:
    known, held = (yield from stage(trained(sampler, classifier), 0, 0.3)), sampler.validation()
    of, model, classes = (sampler, classifier), known.model, known.classes
    if len(np.unique(known.y)) < classes:
        return Estimators(of, model)
    referees = yield from stage(_referees(sampler), 0.3, 0.9)
    yield Progress("Calibrating the referees", 0.9)
    if not classes:
        said = model.logits(held.x)[:, 0]
        before = Loss.of_losses((said - held.y) ** 2)
        return Estimators(
            of, model, regression.calibrated(referees, held.x, said, held.y, before, (0, 1), True)
        )
    chances = model.probabilities(held.x)
    outputs = Outputs(chances.argmax(1))
    counts = classification.confusion(outputs.predicted, held.y, classes)
    ours = classification.calibrated(referees, held.x, outputs, held.y, counts)
    return Estimators(of, model, ours, ConfidenceEstimates.calibrated(chances, held.y))


def estimators_for(world: World, classifier: Classifier, seed: int) -> Job[Estimators]:
    return estimators(Sampler(world, seed), classifier)


@cached_job(500)
def on_population(experiment: Experiment) -> Job[Estimates | None]:
    """The estimates from the points on which the true error is measured."""
    estimate = yield from estimators_for(experiment.data, experiment.classifier, experiment.seed)
    yield Progress("Estimating the error", 1.0)
    return estimate(Sampler(experiment.data, experiment.seed).population(experiment.shift).x)


@cached_job(4)
def _referees(sampler: Sampler) -> Job[Referees]:
    training, fit = sampler.training(), class_referees if sampler.world.classes else number_referees
    return fit(training.x, training.y, sampler.seed)
