"""Buy some labels, and train again with them."""

import numpy as np

from core.progress import Job, stage
from core.remedies.remedy import Remedied, Remedy, Situation


def _at_random(situation: Situation) -> Job[Remedied]:
    return _retrained(situation, np.arange(situation.budget))


def _most_disputed(situation: Situation) -> Job[Remedied]:
    dissent = yield from stage(situation.deployment.dpddm.rivals.disagreement(situation.x), 0, 0.1)
    rows = np.argsort(-dissent.mean(1), kind="stable")[: situation.budget]
    return (yield from stage(_retrained(situation, rows), 0.1))


def _retrained(situation: Situation, rows: np.ndarray) -> Job[Remedied]:
    """The model retrained with `rows` labelled, weighted to total at least the old rows' weight."""
    old = situation.deployment.known
    x, y = np.concatenate([old.x, situation.x[rows]]), np.concatenate([old.y, situation.buy(rows)])
    weights = np.repeat([1.0, max(1.0, len(old.y) / len(rows))], [len(old.y), len(rows)])
    return Remedied((yield from old.classifier.fit(x, y, old.classes, old.seed, weights)), rows)


RANDOM = Remedy("Label at random", _at_random, buys_labels=True)
DISPUTED = Remedy("Label the most disputed", _most_disputed, buys_labels=True)
