"""The words and numbers beside the picture: errors, the gauge, and what shifted."""

from dataclasses import dataclass

import numpy as np

from core.adapt.playback.log import Score
from core.adapt.playback.result import GAUGED_EVENTS, Result
from core.adapt.settings import Move
from core.figures.adapt.over_time import scored_models
from core.figures.adapt.wording import error_text, interval, size_text
from core.phrases import counted

GAUGE_DECADES = (-2, 2)
GAUGE_WORDS = ((0.05, "low"), (0.3, "slight"), (2.0, "clear"), (np.inf, "large"))
LISTED = 8


@dataclass(frozen=True)
class Suspect:
    name: str
    label: str
    p_shifted: float
    note: str


@dataclass(frozen=True)
class Verdicts:
    error_span: str
    errors: tuple[str, str, str]
    """The errors of the fixed model, the adapting one and one that knows the shifts."""
    gauge: float
    """From 0 to 1, on a log scale."""
    gauge_reading: str
    gauge_note: str
    suspects: tuple[Suspect, ...]
    gauge_name: str = "Shift gauge"


def verdicts(result: Result, reveal: bool) -> Verdicts:
    span, errors = _errors(result, reveal)
    return Verdicts(span, errors, *_gauge(result), _suspects(result))


def _errors(result: Result, reveal: bool) -> tuple[str, tuple[str, str, str]]:
    network, scored = result.settings.network, scored_models(result, reveal)
    if not scored:
        return "Needs labels, which a monitor lacks", ("–", "–", "–")
    since = result.since(Move)

    def error(score: Score) -> str:
        return error_text(network, result.error(score))

    events = counted(result.run.seen - result.run.first - since, "event")
    span = (
        f"In the {events} since the last change"
        if since
        else f"Guessing {network.target} in {events}"
    )
    return span, (error(Score.FIXED), error(Score.ADAPTING), error(Score.KNOWING))


def _gauge(result: Result) -> tuple[float, str, str]:
    note = (
        f"How much better the last {GAUGED_EVENTS} events were predicted with shifts than without, "
        "in log probability. It estimates the KL divergence of the world from the model, "
        "and needs no labels."
    )
    if (nats := result.gauge()) is None:
        return 0.0, "–", note
    word = next(word for limit, word in GAUGE_WORDS if nats < limit)
    level = float(np.interp(np.log10(nats + 1e-9), GAUGE_DECADES, (0, 1)))
    return level, word, f"{nats:,.2f} nats an event. {note}"


def _suspects(result: Result) -> tuple[Suspect, ...]:
    found = []
    for estimate in result.posterior.ranked()[:LISTED]:
        least = size_text(estimate, estimate.relevant).lstrip("+")
        meaning = "it has shifted" if result.run.model.sparse else f"it exceeds {least}"
        note = (
            f"{estimate.shift.symbol}: {estimate.p_shifted:.0%} that {meaning}. "
            f"Its size is {size_text(estimate)}, with a 90% interval of {interval(estimate)}."
            + " This may rest on the prior."
            * estimate.tentative
        )
        found.append(Suspect(estimate.shift.name, estimate.shift.label, estimate.p_shifted, note))
    return tuple(found)
