"""What can be done after an alarm, and what it does to the true error."""

from dataclasses import dataclass, replace

import numpy as np

from core.caching import cached_job
from core.classifiers.mlp.network import Perceptron
from core.classifiers.mlp.training import train
from core.detect.settings import Experiment, Training
from core.detect.shifts import Shift
from core.detect.study import Model, Study, study
from core.progress import Job, stage
from core.worlds.sine import Sample

DEPLOYED_POINTS = 1000
"""The unlabelled points that a remedy may look at."""
_DOMAIN_CLASSIFIER = Training(hidden=16, steps=300, tune=False)
_LARGEST_WEIGHT = 50.0
_EM_STEPS = 200


@dataclass(frozen=True, eq=False)
class Outcome:
    network: Perceptron
    error: float
    """The true error under the shift, after the remedy."""
    labelled: Sample
    """The deployed points whose labels were bought."""


def remedy(experiment: Experiment, kind: str, labels: int) -> Job[Outcome]:
    fitted = yield from study(experiment)
    bought = labels if kind in ("random", "disputed") else 0
    return (yield from _remedy(fitted, experiment.shift, experiment.classifier, kind, bought))


def deployed_points(model: Model, shift: Shift) -> Sample:
    return model.sample(shift, DEPLOYED_POINTS, "remedy")


@cached_job(8)
def _remedy(
    fitted: Study, shift: Shift, classifier: Training, kind: str, labels: int
) -> Job[Outcome]:
    model, deployed = fitted.model, deployed_points(fitted.model, shift)
    old, labelled = model.training, deployed[:labels]
    if kind == "prior":
        network = prior_corrected(model.network, float(old.y.mean()), deployed.x)
    elif kind == "importance":
        weights = yield from stage(density_ratio(old.x, deployed.x, model.seed), 0, 0.3)
        network = yield from stage(train(old.x, old.y, 2, classifier, model.seed, weights), 0.3)
    else:
        if kind == "disputed":
            dissent = yield from stage(fitted.monitor.rivals.disagreement(deployed.x), 0, 0.1)
            labelled = deployed[np.argsort(-dissent.mean(1), kind="stable")[:labels]]
        x, y = np.concatenate([old.x, labelled.x]), np.concatenate([old.y, labelled.y])
        # Together, the few new labels count as much as all the old ones.
        weights = np.repeat([1.0, max(1.0, len(old.y) / labels)], [len(old.y), labels])
        network = yield from stage(train(x, y, 2, classifier, model.seed, weights), 0.1)
    population = model.population(shift)
    return Outcome(network, float(np.mean(network.predict(population.x) != population.y)), labelled)


def density_ratio(old: np.ndarray, new: np.ndarray, seed: int) -> Job[np.ndarray]:
    """q(x)/p(x) at the old rows, from the odds of a classifier that tells new from old."""
    is_new = np.repeat([0, 1], [len(old), len(new)])
    judge = yield from train(np.concatenate([old, new]), is_new, 2, _DOMAIN_CLASSIFIER, seed)
    log_ratio = judge.logits(old)[:, 0] + np.log(len(old) / len(new))
    return np.exp(log_ratio.clip(-12, np.log(_LARGEST_WEIGHT)))


def prior_corrected(network: Perceptron, share: float, new: np.ndarray) -> Perceptron:
    """Moves f's bias to the share of class + that EM finds in `new` (Saerens et al.)."""

    def log_odds(p: float) -> float:
        kept = np.clip(p, 1e-3, 1 - 1e-3)
        return float(np.log(kept / (1 - kept)))

    logits, change = network.logits(new)[:, 0].astype(float), 0.0
    for _ in range(_EM_STEPS):
        estimate = np.mean(1 + np.tanh((logits + change) / 2)) / 2
        change = log_odds(estimate) - log_odds(share)
    weights = network.weights.clone()
    weights[-1] += change
    return replace(network, weights=weights)
