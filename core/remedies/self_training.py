"""Train again on the model's own confident predictions, at each stage of a shift in turn.

From Kumar, Ma and Liang, "Understanding Self-Training for Gradual Domain Adaptation".
"""

import numpy as np

from core.progress import Job, stage
from core.remedies.remedy import Remedied, Remedy, Situation, Stages

_DOUBTED = 0.1
"""The share of each stage's rows, the least confident, that is left out."""


def _self_trained(situation: Situation) -> Job[Remedied]:
    old, stages = situation.deployment.known, [*situation.earlier, situation.x]
    models = [old.model]
    for done, x in enumerate(stages):
        chances = models[-1].probabilities(x)
        sure = np.argsort(chances.max(1), kind="stable")[int(_DOUBTED * len(x)) :]
        job = old.classifier.fit(x[sure], chances[sure].argmax(1), old.classes, old.seed)
        models.append((yield from stage(job, done / len(stages), (done + 1) / len(stages))))
    return Remedied(models[-1], Stages(models[1:]))


SELF_TRAINING = Remedy("Self-training", _self_trained, "steps", needs_classes=True)
