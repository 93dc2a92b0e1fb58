"""Chooses the tolerance ε on a control table that is known to be harmful."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.data.experiments import BatchMix, Series, measure
from core.data.hospital import hospital
from core.data.model import About, Errors
from core.data.pairs import Rows
from core.data.saved import rows_for
from core.data.scoring import score_rows
from core.data.settings import DataSettings
from core.errors import InputError
from core.monitoring import DPDDM
from core.monitoring.deployment import deploy
from core.monitoring.monitor import Reference
from core.progress import Job, Progress, stage

TOLERANCES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3)
WANTED_POWER = 0.9


@dataclass(frozen=True, eq=False)
class Tuning:
    control: str
    batch_size: int
    p_values: np.ndarray
    """(2, tolerances, trials): on held-out rows, then on the control. NaN until it has run."""
    errors: Errors | None
    """The model's errors on the control table, if that has labels."""

    def best(self, alpha: float, now: float) -> float:
        """The ε nearest to `now`, by ratio, with power ≥ min(WANTED_POWER, the best power)."""
        power = (self.p_values[1] <= alpha).mean(1)
        enough = np.array(TOLERANCES)[power >= min(WANTED_POWER, power.max())]
        return float(enough[np.abs(np.log(enough / now)).argmin()])


def has_control(settings: DataSettings) -> bool:
    simulated = not settings.reference.path and settings.example == "hospital"
    return not settings.monitor and (bool(settings.control_table.path) or simulated)


def tune(about: About, reference: Reference | None, settings: DataSettings) -> Job[Tuning]:
    """D-PDDM's p-values at each of `TOLERANCES`, on held-out rows and on the control table."""
    if reference is None:
        raise InputError("A saved monitor cannot be tuned: that needs its reference table.")
    if settings.control_table.path:
        job = rows_for(about, settings.control_table, settings.spelling)
        rows = yield from stage(job, 0, 0)
    else:
        rows = _simulated_control()
    trials, seed = settings.trials.changed({"detectors": (DPDDM,)}), settings.seed
    found = np.full((2, len(TOLERANCES), trials.count), np.nan)
    for place, tolerance in enumerate(TOLERANCES):
        start, end = place / len(TOLERANCES), (place + 1) / len(TOLERANCES)
        search = settings.rivals.changed({"tolerance": tolerance})
        deployment = yield from stage(deploy(reference, search), start, start)
        scored = yield from stage(score_rows(about, deployment, rows, seed), start, start)
        mixtures = [BatchMix(share, np.arange(len(scored.sample))) for share in (0.0, 1.0)]
        empty = Series("", (), (), {}, np.empty(0))
        series = yield from stage(
            measure(empty, mixtures, deployment, scored, trials, seed), start, end
        )
        found[:, place] = series.p_values[DPDDM]
        result = Tuning(rows.description, series.batch_sizes[1], found.copy(), scored.errors)
        yield Progress("Tuning on the control table", end, result)
    return result


@lru_cache(1)
def _simulated_control() -> Rows:
    table = hospital(1000, seed=1, youngest=50)
    return Rows(table, np.arange(len(table)), "other simulated patients, aged 50 and over")
