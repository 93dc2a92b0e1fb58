"""Train again with each row weighted by q(x)/p(x), which corrects a covariate shift."""

import numpy as np

from core.monitoring.domain import log_density_ratio
from core.progress import Job, stage
from core.remedies.remedy import Remedied, Remedy, Situation, Weights


def _estimated(situation: Situation) -> Job[Remedied]:
    old = situation.deployment.known
    log_ratio = yield from stage(log_density_ratio(old.x, situation.x, old.seed), 0, 0.3)
    return (yield from stage(_reweighted(situation, log_ratio(old.x)), 0.3))


def _true(situation: Situation) -> Job[Remedied]:
    assert situation.log_ratio is not None
    return _reweighted(situation, situation.log_ratio)


def _reweighted(situation: Situation, log_ratio: np.ndarray) -> Job[Remedied]:
    weights = np.exp(np.maximum(situation.exponent * (log_ratio - log_ratio.max()), -25))
    weights /= weights.mean()
    return Remedied((yield from situation.retrained(weights)), Weights(weights))


ESTIMATED = Remedy("Importance weighting", _estimated, "exponent")
TRUE = Remedy("True importance weights", _true, "exponent", needs_density=True)
