"""Train again with each row weighted by q(x)/p(x), which corrects a covariate shift."""

import numpy as np

from core.classifiers.mlp import Mlp
from core.progress import Job, stage
from core.remedies.remedy import Remedied, Remedy, Situation

_DOMAIN_CLASSIFIER = Mlp(hidden=16, steps=300, tune=False)
_LARGEST_WEIGHT = 50.0


def density_ratio(old: np.ndarray, new: np.ndarray, seed: int) -> Job[np.ndarray]:
    """q(x)/p(x) at the old rows, from the odds of a classifier that tells new from old."""
    is_new = np.repeat([0, 1], [len(old), len(new)])
    judge = yield from _DOMAIN_CLASSIFIER.fit(np.concatenate([old, new]), is_new, 2, seed)
    log_ratio = judge.logits(old)[:, 0] + np.log(len(old) / len(new))
    return np.exp(log_ratio.clip(-12, np.log(_LARGEST_WEIGHT)))


def _reweighted(situation: Situation) -> Job[Remedied]:
    old = situation.deployment.known
    weights = yield from stage(density_ratio(old.x, situation.x, old.seed), 0, 0.3)
    fitting = old.classifier.fit(old.x, old.y, old.classes, old.seed, weights)
    return Remedied((yield from stage(fitting, 0.3)))


IMPORTANCE = Remedy("Importance weighting", _reweighted)
