"""Train again with every group weighing the same, however rare it is."""

import numpy as np

from core.progress import Job
from core.remedies.remedy import GroupWeights, Remedied, Remedy, Situation


def _balanced(situation: Situation) -> Job[Remedied]:
    weights = 1 / np.bincount(situation.groups)[situation.groups]
    weights /= weights.mean()
    return Remedied((yield from situation.retrained(weights)), GroupWeights(weights))


GROUPS = Remedy("Group reweighting", _balanced, needs_classes=True)
