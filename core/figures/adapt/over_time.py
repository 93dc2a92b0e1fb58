"""A shift's posterior and the models' mistakes, event by event."""

from dataclasses import replace

import numpy as np

from core.adapt.network import Network
from core.adapt.network.shifts import ShiftVariable
from core.adapt.playback.log import Score, Track
from core.adapt.playback.result import Result
from core.adapt.settings import Move
from core.figures.adapt.scales import event_axis, fitted_axis, plotted, round_up, shift_axis
from core.figures.palette import Ink
from core.figures.plot import Axis, Band, Curve, Dash, Mark, Plot, Rule

POINTS = 400
LONGEST_LABEL = 12
MODELS: dict[Score, tuple[str, Ink, Dash]] = {
    Score.FIXED: ("fixed", Ink.MUTED, "solid"),
    Score.REMEDIED: ("remedied", Ink.SKY, "dashdot"),
    Score.ADAPTING: ("adapting", Ink.INFERENCE, "solid"),
    Score.KNOWING: ("knows shifts", Ink.TRUTH, "dashed"),
}


def thinned(result: Result) -> tuple[np.ndarray, np.ndarray]:
    """At most `POINTS` evenly spaced log rows, ending with the last, and their event numbers."""
    count = result.run.seen - result.run.first
    rows = np.arange(count - 1, -1, -1 - count // POINTS)[::-1]
    return rows, rows + result.run.first + 1.0


def change_rules(result: Result, reveal: bool) -> list[Rule]:
    """Vertical lines at each intervention and, if `reveal`, at each move of a dial."""
    rules = []
    last, gap = 0.0, 0.02 * event_axis(result.run.seen).range[1]
    for change in result.run.stream.timeline:
        if not isinstance(change, Move):
            note = "repair" if change.kind == "repair" else "off"
            rules.append(Rule(change.at, ink=Ink.SKY, width=1.5, note=note))
        elif reveal and not result.settings.recording and change.at > 0:
            if not last or change.at - last > gap:
                rules.append(
                    Rule(
                        change.at, ink=Ink.DEPLOYED, width=1.5, label="a slider moved", legend=False
                    )
                )
            last = change.at
    return rules


def shift_over_time(
    result: Result, shift: ShiftVariable, reveal: bool, *, steady: bool = False
) -> Plot:
    """A shift's posterior mean and 90% interval by event. Unless `steady`, the axis fits them."""
    rows, events = thinned(result)
    mean, low, high, truth = (
        plotted(shift, result.track(shift, t)[rows])
        for t in (Track.MEAN, Track.LOW, Track.HIGH, Track.TRUTH)
    )
    marks: list[Mark] = [
        *change_rules(result, reveal),
        Band(events, low, high, ink=Ink.SHIFT, opacity=0.3, label="posterior"),
        Curve(events, mean, ink=Ink.SHIFT, label="posterior"),
    ]
    # The widest tenth of the band, from before the posterior narrows, may leave the plot.
    widest = len(rows) // 10
    shown = [mean, np.sort(low)[widest:], np.sort(high)[::-1][widest:], low[-1:], high[-1:]]
    if reveal and not result.settings.recording:
        marks.append(Curve(events, truth, ink=Ink.TRUTH, width=1.5, label="truth"))
        shown.append(truth)
    y = shift_axis(result.settings.network, shift, result.track(shift, Track.MEAN)[rows])
    if len(y.label) > LONGEST_LABEL:
        y = replace(y, label="moved" if shift.kind == "table" else shift.kind)
    held = shift.name not in result.posterior.estimates
    return Plot(
        "shift-over-time",
        f"{shift.symbol} is held at zero" if held else f"{shift.symbol} over time",
        event_axis(result.run.seen),
        y if steady else fitted_axis(y, np.concatenate(shown)),
        marks,
        caption="The posterior mean and its 90% interval after each event."
        + " A table's shift is the share of its probability that has moved."
        * (shift.kind == "table"),
    )


def scored_models(result: Result, reveal: bool) -> list[Score]:
    """The models whose errors can be shown. Errors need labels."""
    settings = result.settings
    labelled = settings.network.target in settings.recording.nodes if settings.recording else reveal
    absent = {Score.REMEDIED: not settings.remedies(), Score.KNOWING: bool(settings.recording)}
    return [score for score in MODELS if labelled and not absent.get(score)]


def mistakes_plot(result: Result, reveal: bool) -> Plot:
    run, rows = result.run, thinned(result)[0]
    losses = {MODELS[score]: run.log.score(score) for score in scored_models(result, reveal)}
    disagreements, rules = run.log.score(Score.DISAGREEMENT), change_rules(result, reveal)
    return mistakes_over(
        result.settings.network, run.first, run.seen, rows, losses, disagreements, rules
    )


def mistakes_over(
    network: Network,
    first: int,
    seen: int,
    rows: np.ndarray,
    losses: dict[tuple[str, Ink, Dash], np.ndarray],
    disagreements: np.ndarray,
    rules: list[Rule],
) -> Plot:
    """Running totals of the losses, by look, at these rows. With none, of the disagreements."""
    counts = network.classifies
    title = "Mistakes so far" if counts else f"Total error in {network.target}"
    caption = f"How each model's guess of {network.target} compares with the truth."
    if not losses:
        losses = {("fixed against adapting", Ink.INFERENCE, "solid"): disagreements}
        title = "Disagreements so far"
        caption = "Without labels, only the two models can be compared."
    events = np.append(first, rows + first + 1.0)
    curves = [
        Curve(events, np.append(0, np.nancumsum(each)[rows]), ink=ink, dash=dash, label=label)
        for (label, ink, dash), each in losses.items()
    ]
    x = event_axis(seen)
    top = round_up(
        max(0.25 * min(x.range[1], 400) * counts, 1e-9, *(curve.y[-1] for curve in curves))
    )
    y = Axis("count" if counts else "total", (-0.03 * top, top), whole=counts)
    return Plot("mistakes", title, x, y, [*rules, *curves], caption=caption)
