"""What counts as harm for one model: the user's choice, checked against its classes."""

import math
from dataclasses import dataclass

from core.data.monitored import Monitored
from core.data.settings import Criterion
from core.errors import InputError
from core.estimation.metrics import BALANCED, ERROR, MAE, OF_ONE_CLASS, RECALL, Metric
from core.monitoring.harm import HARMFUL_RISE
from core.phrases import first_few

_HARMFUL_SHARE = 0.1
"""The default rise for a regression, as a share of its error on the reference."""


@dataclass(frozen=True)
class Yardstick:
    metric: Metric
    target: str
    """The name of the metric's class, or ""."""
    rise: float

    @property
    def name(self) -> str:
        """As the user gives it, such as "recall:yes"."""
        return f"{self.metric.kind}:{self.target}" if self.target else self.metric.kind

    def stored(self) -> Criterion:
        return Criterion(metric=self.name, rise=self.rise)


def yardstick(monitored: Monitored, chosen: Criterion) -> Yardstick:
    about, saved, estimator = (
        monitored.about,
        monitored.judge.traits.criterion,
        monitored.judge.estimator,
    )
    kind, _, target = (chosen.metric or saved.metric or ERROR).partition(":")
    if (kind == MAE) != about.as_number:
        raise InputError(
            f"This monitor watches {'a regression' if about.as_number else 'a classifier'}, so it "
            f"cannot measure {kind}. Save another from the reference table."
        )
    if kind != ERROR and not monitored.pair and not monitored.sketches:
        raise InputError(
            f"This monitor is from Shift Lab 0.1.0 and knows only the plain error, not {kind}. "
            "Save it again from the reference table."
        )
    metric = Metric(kind, _class_index(monitored, target) if kind in OF_ONE_CLASS else 0)
    before = estimator.before(metric).value if estimator else 0.0
    if math.isnan(before):
        lack = "is never predicted on" if kind != RECALL else "is not among"
        raise InputError(f"“{target}” {lack} the held-out reference rows, so it has no {kind}.")
    usual = max(_HARMFUL_SHARE * before, 1e-12) if kind == MAE else HARMFUL_RISE
    rise = chosen.rise or saved.rise or usual
    if kind != MAE and rise >= 1:
        raise InputError(
            f"A rate cannot rise by {rise:g}. For {rise:g} points, give {rise / 100:g}."
        )
    return Yardstick(metric, about.classes.names[metric.target] if target else "", rise)


def metric_names(monitored: Monitored) -> list[str]:
    """Every metric that can be chosen for this model."""
    classes, saved = monitored.about.classes, monitored.pair is None
    if saved and (monitored.about.as_number or not monitored.sketches):
        return [MAE if monitored.about.as_number else ERROR]
    numeric = [MAE] * (classes.kind == "numeric" and not saved)
    names = () if monitored.about.as_number else classes.names
    return [ERROR, BALANCED, *(f"{kind}:{n}" for kind in OF_ONE_CLASS for n in names), *numeric]


def _class_index(monitored: Monitored, name: str) -> int:
    """For a label that is cut, "low" and "high", or 0 and 1, name the classes too."""
    classes = monitored.about.classes
    spellings = [classes.names]
    if classes.cut is not None:
        spellings += [("low", "high"), ("0", "1"), (f"<= {classes.cut:g}", f"> {classes.cut:g}")]
    for names in spellings:
        keys = [classes.coding.key(each).replace(" ", "") for each in names]
        if (key := classes.coding.key(name).replace(" ", "")) in keys:
            return names.index(name) if name in names else keys.index(key)
    offered = "low, high" if classes.cut is not None else first_few(classes.names, 12)
    raise InputError(f"“{classes.column}” has no class “{name}”. It has {offered}.")
