"""The numbers that a lesson can quote and make claims about. Each is what the page would show."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from importlib import import_module

from core.adapt.network.shifts import all_shifts
from core.detect.settings import REMEDIES
from core.errors import InputError
from core.monitoring import CATALOG
from core.phrases import with_minus
from core.progress import Job
from core.scenario import Scenario


@dataclass(frozen=True)
class Measure:
    name: str
    style: str
    """A format, such as ".1%"."""
    subjects: Callable[[Scenario], Collection[str]] = lambda _: [""]
    """What may follow its name and a dot."""

    def compute(self, scenario: Scenario, subject: str) -> Job[float]:
        """Calls the function of this name in the page's module, which is heavy to import."""
        function = getattr(import_module(f"core.lessons.{scenario.page}_measures"), self.name)
        return function(scenario.get(scenario.page), *filter(None, [subject]))

    def show(self, value: float) -> str:
        return with_minus(format(value, self.style))


def _shifts(scenario: Scenario) -> Collection[str]:
    return all_shifts(scenario.adapt.network)


def _cells(_: Scenario) -> Collection[str]:
    columns = ("fixed", 1, 2, 3, 4, 30, "knowing")
    return [f"{table}.{column}" for table in ("I", "II", "III", "IV") for column in columns]


MEASURES = {
    "detect": [
        Measure("error", ".1%"),
        Measure("training_error", ".1%"),
        Measure("confidence", ".0%"),
        Measure("mistakes", ".0f"),
        Measure("disagreement", ".0%"),
        Measure("marked_disagreement", ".0%"),
        Measure("typical_disagreement", ".0%"),
        Measure("round_disagreement", ".0%"),
        Measure("threshold", ".0%"),
        Measure("eps_p", ".1%"),
        Measure("eps_q", ".1%"),
        Measure("p", ".3f", lambda _: CATALOG),
        Measure("rate", ".0%", lambda _: [*CATALOG, "any"]),
        Measure("remedy", ".1%", lambda _: REMEDIES),
    ],
    "adapt": [
        Measure("fixed_error", ".0%"),
        Measure("adapting_error", ".0%"),
        Measure("knowing_error", ".0%"),
        Measure("belief", ".0%"),
        Measure("shifted", ".0%", _shifts),
        Measure("size", "+.1f", _shifts),
        Measure("width", ".1f", _shifts),
        Measure("table", ".1%", _cells),
        Measure("sparse_table", ".1%", _cells),
    ],
}


def measure_named(scenario: Scenario, term: str) -> tuple[Measure, str]:
    """A term such as "rate.mmd" as its measure and subject."""
    name, _, subject = term.partition(".")
    known = {measure.name: measure for measure in MEASURES.get(scenario.page, [])}
    if name not in known:
        raise InputError(
            f'"{term}" is not a number of this page. It has: {", ".join(known) or "none"}.'
        )
    if subject not in (subjects := known[name].subjects(scenario)):
        examples = ", ".join(f"{name}.{each}".rstrip(".") for each in list(subjects)[:10])
        raise InputError(f'"{term}" is not a number of this page. Try: {examples}.')
    return known[name], subject
