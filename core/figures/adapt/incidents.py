"""The incident log over the raw readings, and the plots that go with it."""

import numpy as np

from core.adapt.logs.incident import FaultKind, Incident
from core.adapt.playback.incidents import Audit
from core.adapt.simulation.sampling import column
from core.figures.adapt.incident_words import incident_table, log_headline, size_words, when
from core.figures.adapt.lanes import MOST_LANES, SensorLane, lane_axis, span_band
from core.figures.adapt.over_time import MODELS, POINTS, mistakes_over
from core.figures.adapt.scales import event_axis
from core.figures.palette import Ink
from core.figures.plot import Axis, Curve, Mark, Plot, Text
from core.figures.sequential import trailing_means
from core.phrases import short

_GLITCHES = (FaultKind.SPIKE, FaultKind.MISSING)
_TIMES = 4


def incidents_plot(audit: Audit) -> Plot:
    found, network, seen = audit.diagnosis, audit.diagnosis.network, audit.seen
    blamed = sorted(
        audit.incidents, key=lambda each: (each.kind in _GLITCHES, each.end is not None)
    )
    observed = [node.name for node in network.nodes if node.observed]
    chosen = [*dict.fromkeys([*(each.node for each in blamed), *(found.sensors.names or observed)])]
    names = [name for name in network.by_name if name in chosen[:MOST_LANES]]
    x, marks = _time_axis(audit), list[Mark]()
    if audit.recording and audit.recording.healthy_span:
        marks.append(span_band(audit.recording.healthy_span, len(names)))
    for row, name in enumerate(names):
        raw, corrected = (
            each[:, column(network, name)] for each in (found.events, found.corrected)
        )
        lane = SensorLane.around(row, corrected, np.where(np.isnan(corrected), np.nan, raw))
        own = [each for each in audit.incidents if each.node == name]
        marks += [_band(lane, each, seen, x) for each in own]
        marks.append(lane.curve(raw[:seen], Ink.TRAINING, "Reading"))
        if (changed := np.nan_to_num(corrected - raw)[:seen] != 0).any():
            marks.append(
                lane.curve(np.where(changed, corrected[:seen], np.nan), Ink.INFERENCE, "Corrected")
            )
        marks += _words(audit, lane, own, x)
    title, caption = log_headline(audit)
    y = lane_axis([short(network[name].called, 16) for name in names])
    return Plot("incidents", title, x, y, marks, caption=caption, data=incident_table(audit))


def _band(lane: SensorLane, incident: Incident, seen: int, x: Axis) -> Mark:
    last, least = seen - 1 if incident.end is None else incident.end, x.range[1] / 500
    return lane.band(incident.start - least, last + least, Ink.ALARM, 0.16, "Incident")


def _words(audit: Audit, lane: SensorLane, own: list[Incident], x: Axis) -> list[Mark]:
    """Each incident's kind and size, as far as there is room."""
    marks: list[Mark] = []
    free, width = -np.inf, x.range[1] / 5
    for each in own:
        at = min(each.start, x.range[1] - width)
        if at >= free:
            text = f"{each.kind} {size_words(each.kind, audit.size_now(each)[0])}"
            right = each.start > at
            where = x.range[1] if right else at + width / 30
            marks.append(
                Text(
                    where,
                    lane.floor + 0.86,
                    text,
                    ink=Ink.ALARM,
                    size=11,
                    align="right" if right else "left",
                )
            )
            free = at + width
    return marks


def _time_axis(audit: Audit) -> Axis:
    """Events, named by the log's own times if it has them."""
    if not audit.recording:
        return event_axis(audit.seen)
    last = max(audit.recording.length - 1, 1)
    if not (audit.recording.dated and audit.recording.length > _TIMES):
        return Axis("event", (0, last), whole=True)
    events = np.round((np.arange(_TIMES) + 0.5) / _TIMES * last).astype(int).tolist()
    return Axis("time", (0, last), ticks=tuple((float(at), when(audit, at)[:16]) for at in events))


def fit_plot(audit: Audit) -> Plot:
    strange, x = audit.diagnosis.strange[: audit.seen], event_axis(audit.seen)
    shares = (
        trailing_means(strange, np.ones(len(strange)), max(20, len(strange) // 25))
        if audit.seen
        else strange
    )
    rows = np.arange(audit.seen)[:: 1 + audit.seen // POINTS]
    return Plot(
        "fit",
        "The network fits" if audit.diagnosis.fits(audit.seen) else "The network does not fit",
        x,
        Axis("misfits", (-0.03, 1.03), percent=True),
        [
            Curve(
                rows + 1.0, shares[rows], ink=Ink.DEPLOYED, width=1.5, label="misfits", legend=False
            )
        ],
        caption="The share of recent corrected events that fit worse than 99% of healthy ones.",
    )


def log_mistakes(audit: Audit) -> Plot:
    rows = np.arange(audit.seen - 1, -1, -1 - audit.seen // POINTS)[::-1]
    fixed, _, adapting, _ = MODELS.values()
    losses = {fixed: audit.losses[0], adapting: audit.losses[1]} if audit.errors() else {}
    return mistakes_over(
        audit.diagnosis.network, 0, audit.seen, rows, losses, audit.disagreements, []
    )
