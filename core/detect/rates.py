"""How often detectors alarm, over fresh batches."""

import numpy as np

from core.caching import cached_job
from core.detect.shifts import Shift
from core.detect.study import BLOCK, Study, detector
from core.intervals import Rates, wilson
from core.progress import Job, Progress, stage


def alarm_rates(p_values: np.ndarray, alpha: float | np.ndarray) -> Rates:
    """(..., trials), with NaN for batches still to come -> rates of shape (...)."""
    return wilson((p_values <= alpha).sum(-1), np.isfinite(p_values).sum(-1))


@cached_job(20_000)
def block_p_values(study: Study, name: str, shift: Shift, m: int, block: int) -> Job[np.ndarray]:
    """(BLOCK,). Every detector, and every shift, sees the same draws."""
    model, test, found = study.model, detector(name, study), np.empty(BLOCK)
    for trial, batch in enumerate(model.batches(shift, m, block)):
        yield Progress("Testing fresh batches", done := trial / BLOCK)
        job = test(batch, model.chance(block * BLOCK + trial))
        found[trial] = (yield from stage(job, done, done)).p_value
    return found
