"""What a remedy does to the true error."""

from dataclasses import dataclass

from core.caching import cached_job
from core.classifiers.model import Model
from core.detect.settings import Experiment
from core.detect.study import Sampler, Study, study, truth
from core.progress import Job
from core.remedies import REMEDIES
from core.remedies.remedy import Situation
from core.worlds.world import Sample, Shift

DEPLOYED_POINTS = 1000
"""The unlabelled points that a remedy may look at."""


@dataclass(frozen=True, eq=False)
class Outcome:
    model: Model
    error: float
    """The true error under the shift, after the remedy."""
    labelled: Sample
    """The deployed points whose labels were bought."""


def remedy(experiment: Experiment, kind: str, labels: int) -> Job[Outcome]:
    fitted, budget = (yield from study(experiment)), labels * REMEDIES[kind].buys_labels
    return (yield from _remedy(fitted, experiment.shift, kind, budget))


def deployed_points(sampler: Sampler, shift: Shift) -> Sample:
    return sampler.sample(shift, DEPLOYED_POINTS, "remedy")


@cached_job(8)
def _remedy(fitted: Study, shift: Shift, kind: str, budget: int) -> Job[Outcome]:
    deployed = deployed_points(fitted.sampler, shift)
    situation = Situation(fitted.deployment, deployed.x, deployed.y.take, budget)
    after = yield from REMEDIES[kind].apply(situation)
    error = truth(fitted.sampler, after.model, shift).error
    return Outcome(after.model, error, deployed[after.labelled])
