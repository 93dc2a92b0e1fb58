"""Computes the measures of the Detect page."""

import numpy as np

from core.detect import remedies
from core.detect.estimates import Estimates, on_population
from core.detect.inspection import Inspection, inspect, inspect_round, verdicts
from core.detect.over_time.futures import OWN, Futures, futures
from core.detect.over_time.service import able
from core.detect.settings import DetectSettings
from core.detect.study import Study, Truth, study
from core.detect.sweeps import survey
from core.detect.theory import theory
from core.detect.uncertainty import Sets, conformal_sets
from core.errors import InputError
from core.monitoring import DPDDM, verdict
from core.progress import Job, stage
from core.remedies.remedy import Weights
from core.worlds.world import Sample


def error(settings: DetectSettings) -> Job[float]:
    return (yield from study(settings)).truth(settings.shift).error


def training_error(settings: DetectSettings) -> Job[float]:
    return (yield from study(settings)).truth().error


def second_error(settings: DetectSettings) -> Job[float]:
    return error(settings.changed({"classifier": settings.second}))


def worst_group(settings: DetectSettings) -> Job[float]:
    return _worst((yield from study(settings)).truth(settings.shift))


def confidence(settings: DetectSettings) -> Job[float]:
    return (yield from study(settings)).truth(settings.shift).confidence


def mistakes(settings: DetectSettings) -> Job[float]:
    fitted = yield from study(settings)
    batch = _batch(fitted, settings)
    return float(np.sum(fitted.model.predict(batch.x) != batch.y))


def disagreement(settings: DetectSettings) -> Job[float]:
    return (yield from _inspection(settings)).verdict.statistic


def marked_disagreement(settings: DetectSettings) -> Job[float]:
    seen = yield from _inspection(settings)
    return float(seen.rates[seen.ranked(settings.layers.rank)])


def typical_disagreement(settings: DetectSettings) -> Job[float]:
    return float(np.median((yield from _phi(settings))))


def round_disagreement(settings: DetectSettings) -> Job[float]:
    number = min(max(settings.view.rounds, 1), settings.rivals.rounds)
    fitted = yield from study(settings)
    return (yield from inspect_round(fitted, settings.test.batch_size, number)).verdict.statistic


def threshold(settings: DetectSettings) -> Job[float]:
    return min(1.0, verdict.threshold((yield from _phi(settings)), settings.test.alpha))


def eps_p(settings: DetectSettings) -> Job[float]:
    return (yield from theory(settings.experiment())).eps_p


def eps_q(settings: DetectSettings) -> Job[float]:
    return (yield from theory(settings.experiment())).eps_q


def p(settings: DetectSettings, name: str) -> Job[float]:
    found = yield from stage(verdicts(settings.experiment(), settings.shown_sample, [name]))
    return found[name].p_value


def rate(settings: DetectSettings, name: str) -> Job[float]:
    """The detector's alarm rate over the tally's batches. "any" means any running detector."""
    names = sorted({DPDDM, *settings.detectors.running}) if name == "any" else [name]
    found = yield from stage(survey([settings.experiment()], names, max(settings.view.draws, 1)))
    return float(np.mean(np.min(list(found.p_values.values()), axis=0) <= settings.test.alpha))


def remedy(settings: DetectSettings, kind: str) -> Job[float]:
    return (yield from _remedied(settings, kind)).truth.error


def remedy_worst_group(settings: DetectSettings, kind: str) -> Job[float]:
    return _worst((yield from _remedied(settings, kind)).truth)


def effective_size(settings: DetectSettings) -> Job[float]:
    working = (yield from _remedied(settings, settings.remedy.kind)).working
    if not isinstance(working, Weights):
        raise InputError("{effective_size} needs a remedy that weights the training points.")
    return working.effective_size


def coverage(settings: DetectSettings, kind: str) -> Job[float]:
    return (yield from _sets(settings, kind)).coverage


def set_size(settings: DetectSettings, kind: str) -> Job[float]:
    return (yield from _sets(settings, kind)).size


def estimate(settings: DetectSettings, which: str) -> Job[float]:
    """A label-free estimate of the error, or an end of our estimate's 90% interval."""
    found: Estimates | None = yield from on_population(settings.experiment())
    if found is None:
        raise InputError("An estimate needs every class among the training points.")
    ours = found.referees
    interval = {"low": ours.before + ours.low, "high": ours.before + ours.high}
    return {"ours": ours.after, "atc": found.atc, "cbpe": found.cbpe, **interval}[which]


def alarmed(settings: DetectSettings, name: str) -> Job[float]:
    """The share of the many futures in which the monitor alarms at all."""
    return float(
        np.isfinite((yield from _futures(settings, name)).first_alarms[name][:, OWN]).mean()
    )


def false_alarms(settings: DetectSettings, name: str) -> Job[float]:
    return float((yield from _futures(settings, name)).performance(name).false_alarms[OWN])


def delay(settings: DetectSettings, name: str) -> Job[float]:
    return float((yield from _futures(settings, name)).performance(name).delays[OWN])


def _worst(truth: Truth) -> float:
    if not truth.by_group:
        raise InputError("A regression has no groups.")
    return float(np.nanmax(truth.by_group))


def _remedied(settings: DetectSettings, kind: str) -> Job[remedies.Outcome]:
    return remedies.remedy(settings.experiment(), settings.remedy.changed({"kind": kind}))


def _sets(settings: DetectSettings, kind: str) -> Job[Sets]:
    fitted = yield from study(settings)
    both = yield from stage(conformal_sets(fitted, settings.shift, settings.coverage))
    return both[kind == "weighted"]


def _futures(settings: DetectSettings, name: str) -> Job[Futures]:
    experiment, time = settings.experiment().unshifted(), settings.time
    if name not in (names := able(experiment)):
        raise InputError(f"The monitor {name} cannot watch this model.")
    return stage(futures(experiment, time.future(settings.data), names, time.runs))


def _batch(fitted: Study, settings: DetectSettings) -> Sample:
    return fitted.sampler.batch(settings.shift, settings.test.batch_size, settings.shown_sample)


def _inspection(settings: DetectSettings) -> Job[Inspection]:
    if why := settings.cannot(DPDDM):
        raise InputError(why)
    fitted = yield from study(settings)
    return (yield from inspect(fitted, _batch(fitted, settings), settings.shown_sample))


def _phi(settings: DetectSettings) -> Job[np.ndarray]:
    """Φ; on the Slow motion tab, only the rounds drawn so far."""
    null = (yield from _inspection(settings)).verdict.null
    return null[: max(settings.view.rounds, 1)] if settings.view.tab == "rounds" else null
