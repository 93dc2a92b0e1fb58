"""Computes the measures of the Adapt page."""

import numpy as np

from core.adapt.experiments import EVENTS, paper_tables
from core.adapt.inference.posterior import CERTAIN, Estimate
from core.adapt.network.shifts import all_shifts
from core.adapt.playback.incidents import audit
from core.adapt.playback.log import Score, Track
from core.adapt.playback.result import infer
from core.adapt.settings import AdaptSettings
from core.errors import InputError
from core.progress import Job, stage


def fixed_error(settings: AdaptSettings) -> Job[float]:
    return _error(settings, Score.FIXED)


def adapting_error(settings: AdaptSettings) -> Job[float]:
    return _error(settings, Score.ADAPTING)


def knowing_error(settings: AdaptSettings) -> Job[float]:
    return _error(settings, Score.KNOWING)


def belief(settings: AdaptSettings) -> Job[float]:
    """The probability of the target's likeliest state in the last event."""
    marginal = (yield from infer(settings)).marginals.get(settings.network.target)
    if not isinstance(marginal, np.ndarray):
        raise InputError("{belief} needs a target that is discrete and not observed.")
    return float(marginal.max())


def shifted(settings: AdaptSettings, name: str) -> Job[float]:
    return (yield from _estimate(settings, name)).p_shifted


def blamed(settings: AdaptSettings, name: str) -> Job[float]:
    """The share of the events after which the shift counted as found."""
    yield from _estimate(settings, name)
    chances = (yield from infer(settings)).track(all_shifts(settings.network)[name], Track.SHIFTED)
    return float(np.mean(chances > CERTAIN)) if len(chances) else 0.0


def size(settings: AdaptSettings, name: str) -> Job[float]:
    return (yield from _estimate(settings, name)).reported()[0]


def width(settings: AdaptSettings, name: str) -> Job[float]:
    """The width of the 90% interval of the shift's estimate."""
    _, low, high = (yield from _estimate(settings, name)).reported()
    return high - low


def incidents(settings: AdaptSettings) -> Job[float]:
    return float(len((yield from stage(audit(settings))).incidents))


def trust(settings: AdaptSettings) -> Job[float]:
    return (yield from stage(audit(settings))).diagnosis.yardstick.trust


def table(settings: AdaptSettings, cell: str) -> Job[float]:
    return _cell(settings, "paper", cell)


def sparse_table(settings: AdaptSettings, cell: str) -> Job[float]:
    return _cell(settings, "sparse", cell)


def _error(settings: AdaptSettings, score: Score) -> Job[float]:
    if np.isnan(error := (yield from infer(settings)).error(score)):
        raise InputError("An error needs at least one event whose answer is known.")
    return error


def _estimate(settings: AdaptSettings, name: str) -> Job[Estimate]:
    estimates = (yield from infer(settings)).posterior.estimates
    if name not in estimates:
        raise InputError(f"{name} is held at zero here, so it has no estimate.")
    return estimates[name]


def _cell(settings: AdaptSettings, prior: str, cell: str) -> Job[float]:
    wanted, (numeral, column) = settings.experiments, cell.split(".")
    priors = ("paper", "sparse") if wanted.sparse or prior == "sparse" else ("paper",)
    outcomes = yield from stage(
        paper_tables(wanted.trials, wanted.particles, priors, settings.seed)
    )
    outcome = next(o for o in outcomes if (o.experiment.table, o.prior) == (numeral, prior))
    return float(outcome.errors[["fixed", *map(str, EVENTS), "knowing"].index(column)])
