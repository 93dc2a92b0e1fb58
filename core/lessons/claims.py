"""Computed numbers in a lesson's text, and claims about them that can be checked.

`{error}` in a text is that measure after the step's move, and `{before.error}` before it. A claim
compares two terms, as in "error > before.error + 0.05". Nothing is ever run as code.
"""

import operator
import re
from dataclasses import dataclass

from core.errors import InputError
from core.lessons.maths import MATHS
from core.lessons.measures import measure_named
from core.progress import Job
from core.scenario import Scenario

_PLACEHOLDER = re.compile(rf"{MATHS}|\{{(?P<term>[^{{}}\s][^{{}}]*)\}}")
"""Maths is matched too, so that its braces are left alone."""
_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)"
_CLAIM = re.compile(rf"(.+?)\s*(<=|>=|<|>)\s*(.+?)(?:\s+([-+*])\s+({_NUMBER}))?")
_OPERATORS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}


@dataclass(frozen=True)
class Scene:
    """A step's scenario before and after its move."""

    before: Scenario
    after: Scenario

    def check_text(self, text: str) -> None:
        for term in _terms(text):
            self._check_measure(term)

    def check_claim(self, claim: str) -> None:
        left, _, right, *_ = _parts(claim)
        for term in (left, right):
            if not re.fullmatch(_NUMBER, term):
                self._check_measure(term)

    def filled(self, text: str) -> Job[str]:
        shown = {}
        for term in _terms(text):
            measure, _ = measure_named(self.after, term.removeprefix("before."))
            shown[term] = measure.show((yield from self._value(term)), self.after)
        return _PLACEHOLDER.sub(lambda found: shown.get(found["term"], found[0]), text)

    def holds(self, claim: str) -> Job[bool]:
        left, comparison, right, arithmetic, number = _parts(claim)
        bound = yield from self._value(right)
        if arithmetic:
            bound = _OPERATORS[arithmetic](bound, float(number))
        return bool(_OPERATORS[comparison]((yield from self._value(left)), bound))

    def reseeded(self, seed: int) -> "Scene":
        page = self.after.page
        names = (f"{page}.{name}" for name in ("seed", "sample"))
        seeds = {path: seed for path in names if self.after.has_control(path)}
        return Scene(self.before.changed(seeds), self.after.changed(seeds))

    def _check_measure(self, term: str) -> None:
        measure_named(self.after, term.removeprefix("before."))

    def _value(self, term: str) -> Job[float]:
        if re.fullmatch(_NUMBER, term):
            return float(term)
        scenario = self.before if term.startswith("before.") else self.after
        measure, argument = measure_named(scenario, term.removeprefix("before."))
        return (yield from measure.compute(scenario, argument))


def without_numbers(text: str) -> str:
    """The text with "…" for each placeholder, to show until the numbers are computed."""
    return _PLACEHOLDER.sub(lambda found: "…" if found["term"] else found[0], text)


def _terms(text: str) -> list[str]:
    return [found["term"] for found in _PLACEHOLDER.finditer(text) if found["term"]]


def _parts(claim: str) -> tuple[str, ...]:
    if not (found := _CLAIM.fullmatch(claim.strip())):
        raise InputError(
            f'"{claim}" should compare two things, as in "error > before.error + 0.05".'
        )
    return found.groups("")
