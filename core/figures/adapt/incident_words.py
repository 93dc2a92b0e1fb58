"""An incident log in words, and as tables."""

import numpy as np

from core.adapt.logs.incident import FaultKind, Incident
from core.adapt.network import Discrete
from core.adapt.playback.incidents import Z90, Audit
from core.adapt.simulation.timeline import times_of
from core.data.reading.table import Column
from core.figures.adapt.wording import number
from core.figures.plot import PlotData
from core.phrases import counted, first_few, listed

_SENTENCES = {
    FaultKind.SPIKE: "{} had a spike of {}",
    FaultKind.STUCK: "{} {be} stuck at {}",
    FaultKind.OFFSET: "{} {be} off by {}",
    FaultKind.GAIN: "{} {has} a gain of {}",
    FaultKind.DRIFT: "{} {has} drifted by {}",
    FaultKind.NOISE: "The noise of {} {be} {} what it should be",
    FaultKind.MISSING: "{} {be} sending the code {}",
    FaultKind.TABLE: "The table of {} {has} shifted, by {}",
}


def when(audit: Audit, event: int) -> str:
    """The event's time as the log gives it, or "" if it has none."""
    if (times := times_of(audit.recording)) is None or audit.recording is None:
        return ""
    return Column("", "time" if audit.recording.dated else "numeric", times).spell(times[event])


def _moment(audit: Audit, event: int) -> str:
    dated = audit.recording and audit.recording.dated
    return (when(audit, event) if dated else "") or f"event {event:,}"


def size_words(kind: FaultKind, size: float) -> str:
    if kind is FaultKind.TABLE:
        return f"{size:.0%}"
    if kind in (FaultKind.GAIN, FaultKind.NOISE):
        return f"×{size:.2f}"
    if kind in (FaultKind.STUCK, FaultKind.MISSING):
        return f"{size:.6g}".replace("-", "−")
    return "+" * (size > 0) + number(size)


def sentence(audit: Audit, incident: Incident) -> str:
    network, over = audit.diagnosis.network, incident.end is not None
    names = listed([network[name].called for name in (incident.node, *incident.also)], "or", 3)
    size = size_words(incident.kind, audit.size_now(incident)[0])
    return _SENTENCES[incident.kind].format(
        names, size, be="was" if over else "is", has="had" if over else "has"
    )


def log_headline(audit: Audit) -> tuple[str, str]:
    """A title and a caption. The title is the latest fault to be found that lasts, if any."""
    found, incidents = audit.diagnosis, audit.incidents
    if not audit.seen:
        return "No events yet", "Press Play or Step to go through the log."
    notes = [_fit(audit), _skipped(audit), _yardstick(audit)]
    if not incidents:
        quiet = f"No fault found in {counted(audit.seen, 'event')}"
        return quiet if found.fits(audit.seen) else "The network does not fit this log", " ".join(
            filter(None, notes)
        )
    main = max(
        audit.lasting or incidents, key=lambda each: (each.kind is not FaultKind.SPIKE, each.found)
    )
    since = f"{'Since' if main.end is None else 'From'} {_moment(audit, main.start)}"
    others = f"; {counted(len(incidents) - 1, 'other incident')}" * (len(incidents) > 1)
    return sentence(audit, main), " ".join(filter(None, [f"{since}{others}.", *notes]))


def _fit(audit: Audit) -> str:
    if audit.diagnosis.fits(audit.seen):
        return ""
    share = audit.diagnosis.strange[: audit.seen].mean()
    return f"{share:.0%} of events do not fit the network, so only clear faults are corrected."


def _skipped(audit: Audit) -> str:
    skipped = np.flatnonzero(~audit.diagnosis.possible[: audit.seen])
    return (
        f"{counted(len(skipped), 'impossible event')} skipped: {first_few(skipped, 4)}."
        if len(skipped)
        else ""
    )


def _yardstick(audit: Audit) -> str:
    yardstick = audit.diagnosis.yardstick
    trust = yardstick.trust if audit.diagnosis.sensors.names else yardstick.table_trust
    alike = f"{1 / trust:,.0f} events in a row are one piece of evidence"
    worth = "each event counts in full" if trust > 0.7 else alike
    if yardstick.measured:
        return f"By the healthy stretch, {worth}."
    return f"With no healthy stretch, the log's own autocorrelation says that {worth}."


def incident_table(audit: Audit) -> PlotData:
    def stamp(event: int | None) -> str:
        return "lasts" if event is None else _moment(audit, event).removeprefix("event ")

    def interval(incident: Incident) -> str:
        size, error = audit.size_now(incident)
        ends = (size_words(incident.kind, size + way * Z90 * error) for way in (-1, 1))
        return " to ".join(ends) if error else ""

    rows = [
        (
            listed([each.node, *each.also], "or"),
            str(each.kind),
            stamp(each.start),
            stamp(each.end),
            size_words(each.kind, audit.size_now(each)[0]),
            interval(each),
            f"{each.probability:.0%}" if each.probability < 0.995 else "over 99%",
            stamp(each.found),
        )
        for each in audit.incidents
    ]
    return PlotData(("sensor", "kind", "from", "to", "size", "90% interval", "sure", "found"), rows)


def corrected_table(audit: Audit) -> PlotData:
    """Each event's corrected readings, and the target's posterior. An unusable reading is empty."""
    found, seen, network = audit.diagnosis, audit.seen, audit.diagnosis.network
    columns: list[tuple[str, list]] = [("event", list(range(seen)))]
    if times_of(audit.recording) is not None:
        columns.append(("time", [when(audit, event) for event in range(seen)]))
    for node, values in zip(network.nodes, found.corrected[:seen].T.tolist(), strict=True):
        if node.observed:
            states = node.states if isinstance(node, Discrete) else ()
            columns.append(
                (node.name, [None if v != v else states[int(v)] if states else v for v in values])
            )
    if not (target := network[network.target]).observed:
        names = [f"{target.name} mean"]
        if isinstance(target, Discrete):
            names = [f"P({target.name}={state})" for state in target.states]
        for name, values in zip(names, found.adapted.target[:seen].T.tolist(), strict=True):
            columns.append((name, [None if v != v else v for v in values]))
    header, cells = zip(*columns, strict=True)
    return PlotData(header, list(zip(*cells, strict=True)))
