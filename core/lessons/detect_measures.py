"""Computes the measures of the Detect page."""

import numpy as np

from core.detect import remedies
from core.detect.inspection import Inspection, inspect, inspect_round, verdicts
from core.detect.settings import DetectSettings
from core.detect.study import Study, study
from core.detect.sweeps import survey
from core.detect.theory import theory
from core.errors import InputError
from core.monitoring import DPDDM, verdict
from core.progress import Job, stage
from core.worlds.world import Sample


def error(settings: DetectSettings) -> Job[float]:
    return (yield from study(settings)).truth(settings.shift).error


def training_error(settings: DetectSettings) -> Job[float]:
    return (yield from study(settings)).truth().error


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
    choice = settings.remedy.changed({"kind": kind})
    return (yield from remedies.remedy(settings.experiment(), choice)).truth.error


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
