"""Buy some labels, and train again with them."""

import numpy as np

from core.progress import Job, stage
from core.remedies.remedy import Remedied, Remedy, Situation


def _at_random(situation: Situation) -> Job[Remedied]:
    return _retrained(situation, np.arange(situation.budget))


def _most_disputed(situation: Situation) -> Job[Remedied]:
    dissent = yield from stage(
        situation.deployment.with_rivals.rivals.disagreement(situation.x), 0, 0.1
    )
    rows = np.argsort(-dissent.mean(1), kind="stable")[: situation.budget]
    return (yield from stage(_retrained(situation, rows), 0.1))


def _retrained(situation: Situation, rows: np.ndarray) -> Job[Remedied]:
    """The model retrained with `rows` labelled, weighted to total at least the old rows' weight."""
    old = situation.deployment.known
    x, y = np.concatenate([old.x, situation.x[rows]]), np.concatenate([old.y, situation.buy(rows)])
    weights = np.repeat([1.0, max(1.0, len(old.y) / len(rows))], [len(old.y), len(rows)])
    model = yield from old.classifier.fit(x, y, old.classes, old.seed, weights)
    return Remedied(model, labelled=rows)


RANDOM = Remedy("Label at random", _at_random, "labels")
DISPUTED = Remedy("Label the most disputed", _most_disputed, "labels", needs_rivals=True)
