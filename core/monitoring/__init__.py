"""Monitors that watch a deployed model without labels. Importing them loads no heavy library."""

from typing import NamedTuple

from core.monitoring.baselines import deep_mmd, divergences, kernels, ranks
from core.monitoring.dpddm import D_PDDM
from core.settings import labels

DPDDM, MMD = "dpddm", "mmd"

MONITORS = {
    DPDDM: D_PDDM,
    MMD: kernels.MMD,
    "deep-mmd": deep_mmd.DEEP_MMD,
    "h-divergence": kernels.H_DIVERGENCE,
    "kl": divergences.KL,
    "js": divergences.JS,
    "bbsd": ranks.BBSD,
    "mahalanobis": ranks.MAHALANOBIS,
    "ks": ranks.KS,
}

LABELS = labels(MONITORS)
BASELINES = {name: label for name, label in LABELS.items() if name != DPDDM}


class _Questions(NamedTuple):
    disagree: str = "Do good models disagree?"
    changed: str = "Did the data change?"


QUESTIONS = _Questions()
"""What D-PDDM answers, and what the baselines do. Neither is whether the model is worse."""
