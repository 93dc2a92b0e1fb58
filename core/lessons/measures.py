"""The numbers that a lesson can quote and make claims about. Each is what the page would show."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from core.adapt.network.shifts import all_shifts
from core.deferred import later
from core.errors import InputError
from core.monitoring import MONITORS
from core.monitoring.harm import spelled
from core.monitoring.sequential import SEQUENTIAL
from core.phrases import with_minus
from core.progress import Job
from core.remedies import REMEDIES
from core.scenario import Scenario

_ERROR = "error"
"""The style of Detect's errors: a share of the points or, in a regression, a squared error."""


@dataclass(frozen=True)
class Measure:
    function: Callable[..., Job[float]]
    """Takes the page's settings and, if the measure has subjects, one subject."""
    style: str
    """A format, such as ".1%", or `_ERROR`."""
    subjects: Callable[[Scenario], Collection[str]] = lambda _: [""]
    """The valid suffixes after the measure's name, such as "mmd" in "rate.mmd"."""

    def compute(self, scenario: Scenario, subject: str) -> Job[float]:
        return self.function(scenario.get(scenario.page), *filter(None, [subject]))

    def show(self, value: float, scenario: Scenario) -> str:
        if self.style == _ERROR:
            return spelled(value, scenario.detect.data.classes)
        return with_minus(format(value, self.style))


def _shifts(scenario: Scenario) -> Collection[str]:
    return all_shifts(scenario.adapt.network)


def _cells(_: Scenario) -> Collection[str]:
    columns = ("fixed", 1, 2, 3, 4, 30, "knowing")
    return [f"{table}.{column}" for table in ("I", "II", "III", "IV") for column in columns]


_SETS = "plain", "weighted"
_ESTIMATES = "ours", "low", "high", "atc", "cbpe"
_detect = later.lessons.detect_measures
_adapt = later.lessons.adapt_measures
MEASURES = {
    "detect": {
        "error": Measure(_detect.error, _ERROR),
        "training_error": Measure(_detect.training_error, _ERROR),
        "second_error": Measure(_detect.second_error, _ERROR),
        "worst_group": Measure(_detect.worst_group, ".0%"),
        "confidence": Measure(_detect.confidence, ".0%"),
        "mistakes": Measure(_detect.mistakes, ".0f"),
        "disagreement": Measure(_detect.disagreement, ".0%"),
        "marked_disagreement": Measure(_detect.marked_disagreement, ".0%"),
        "typical_disagreement": Measure(_detect.typical_disagreement, ".0%"),
        "round_disagreement": Measure(_detect.round_disagreement, ".0%"),
        "threshold": Measure(_detect.threshold, ".0%"),
        "eps_p": Measure(_detect.eps_p, ".1%"),
        "eps_q": Measure(_detect.eps_q, ".1%"),
        "p": Measure(_detect.p, ".3f", lambda _: MONITORS),
        "rate": Measure(_detect.rate, ".0%", lambda _: [*MONITORS, "any"]),
        "remedy": Measure(_detect.remedy, _ERROR, lambda _: REMEDIES),
        "remedy_worst_group": Measure(_detect.remedy_worst_group, ".0%", lambda _: REMEDIES),
        "effective_size": Measure(_detect.effective_size, ",.0f"),
        "coverage": Measure(_detect.coverage, ".0%", lambda _: _SETS),
        "set_size": Measure(_detect.set_size, ".1f", lambda _: _SETS),
        "estimate": Measure(_detect.estimate, _ERROR, lambda _: _ESTIMATES),
        "alarmed": Measure(_detect.alarmed, ".0%", lambda _: SEQUENTIAL),
        "false_alarms": Measure(_detect.false_alarms, ".0%", lambda _: SEQUENTIAL),
        "delay": Measure(_detect.delay, "g", lambda _: SEQUENTIAL),
    },
    "adapt": {
        "fixed_error": Measure(_adapt.fixed_error, ".0%"),
        "adapting_error": Measure(_adapt.adapting_error, ".0%"),
        "knowing_error": Measure(_adapt.knowing_error, ".0%"),
        "belief": Measure(_adapt.belief, ".0%"),
        "shifted": Measure(_adapt.shifted, ".0%", _shifts),
        "blamed": Measure(_adapt.blamed, ".0%", _shifts),
        "size": Measure(_adapt.size, "+.1f", _shifts),
        "width": Measure(_adapt.width, ".1f", _shifts),
        "incidents": Measure(_adapt.incidents, ".0f"),
        "trust": Measure(_adapt.trust, ".2f"),
        "table": Measure(_adapt.table, ".1%", _cells),
        "sparse_table": Measure(_adapt.sparse_table, ".1%", _cells),
    },
}


def measure_named(scenario: Scenario, term: str) -> tuple[Measure, str]:
    """A term such as "rate.mmd" as its measure and subject."""
    name, _, subject = term.partition(".")
    known = MEASURES.get(scenario.page, {})
    if name not in known:
        raise InputError(
            f'"{term}" is not a number of this page. It has: {", ".join(known) or "none"}.'
        )
    if subject not in (subjects := known[name].subjects(scenario)):
        examples = ", ".join(f"{name}.{each}".rstrip(".") for each in list(subjects)[:10])
        raise InputError(f'"{term}" is not a number of this page. Try: {examples}.')
    return known[name], subject
