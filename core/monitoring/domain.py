"""The domain classifier, which learns to tell deployed rows from old ones."""

from collections.abc import Callable

import numpy as np

from core.classifiers.mlp import Mlp
from core.progress import Job

_DOMAIN_CLASSIFIER = Mlp(hidden=16, steps=300, tune=False)
_LARGEST_RATIO = 50.0


def log_density_ratio(
    old: np.ndarray, new: np.ndarray, seed: int
) -> Job[Callable[[np.ndarray], np.ndarray]]:
    """The function log q(x)/p(x), as the domain classifier's log odds estimate it."""
    is_new = np.repeat([0, 1], [len(old), len(new)])
    judge = yield from _DOMAIN_CLASSIFIER.fit(np.concatenate([old, new]), is_new, 2, seed)
    offset = np.log(len(old) / len(new))
    return lambda x: (judge.logits(x)[:, 0] + offset).clip(-12, np.log(_LARGEST_RATIO))
