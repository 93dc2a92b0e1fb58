"""One timeline of D-PDDM's p-values, the shifts' probabilities and the models' errors."""

from collections.abc import Callable

import numpy as np

from core.adapt.inference.posterior import CERTAIN
from core.adapt.monitoring import ALPHA, WINDOW, Watch
from core.adapt.network.shifts import ShiftVariable, free_shifts
from core.adapt.playback.log import Score, Track
from core.adapt.playback.result import Result
from core.figures.adapt.over_time import MODELS, change_rules, scored_models, thinned
from core.figures.adapt.scales import event_axis, round_up
from core.figures.adapt.wording import error_text
from core.figures.palette import Ink
from core.figures.plot import Axis, Curve, Dash, Mark, Plot, PlotData, Points, Rule, Text

LANE, PITCH = 1.0, 1.55
DECADES = 3
DASHES: tuple[Dash, ...] = ("solid", "dotted", "dashdot")
Ticks = list[tuple[float, str]]


def _lane(index: int) -> Callable[[np.ndarray | float], np.ndarray]:
    """Puts heights from 0 to 1 into one of the three lanes, counted from the bottom."""
    return lambda height: index * PITCH + LANE * np.clip(height, 0, 1)


def monitor_plot(result: Result, watch: Watch, reveal: bool) -> Plot:
    x, suspects = event_axis(max(result.run.seen, WINDOW)), _suspects(result)
    errors = _errors(result, reveal)
    lanes = _error_lane(result, watch, errors), _culprit_lane(result, suspects), _alarm_lane(watch)
    headings = (
        f"Error over the last {WINDOW} events" if errors else "Errors need labels",
        "Adapt: the probability of a shift",
        f"D-PDDM: the p-value of the last {WINDOW} events",
    )
    # Rules are broken between the lanes, to leave the headings clear.
    heights = (PITCH * np.arange(3)[:, None] + [0, LANE, np.nan]).ravel()
    marks: list[Mark] = [
        Curve(np.full(9, rule.at), heights, ink=rule.ink, width=1.5, label=rule.label or rule.note)
        for rule in change_rules(result, reveal)
    ]
    for i, heading in enumerate(headings):
        marks.append(Rule(i * PITCH, vertical=False, ink=Ink.FAINT, width=1))
        marks.append(
            Text(0.01 * x.range[1], i * PITCH + LANE + 0.22, heading, bold=True, align="left")
        )
    marks += [mark for drawn, _ in lanes for mark in drawn]
    y = Axis(
        "", (-0.08, 2 * PITCH + LANE + 0.45), ticks=tuple(t for _, ticks in lanes for t in ticks)
    )
    title, caption = _title_and_caption(result, watch, errors)
    return Plot(
        "both-papers",
        title,
        x,
        y,
        marks,
        caption=caption,
        data=_table(result, watch, suspects, errors),
    )


def _suspects(result: Result) -> list[ShiftVariable]:
    """The few shifts that were above `CERTAIN` longest, or else the one that peaked highest."""
    peak = {
        s: np.nanmax(result.track(s, Track.SHIFTED), initial=0)
        for s in free_shifts(result.settings.network)
    }
    named = {s: np.count_nonzero(result.track(s, Track.SHIFTED) > CERTAIN) for s in peak}
    ranked = sorted(peak, key=lambda shift: (-named[shift], -peak[shift]))
    return [
        shift
        for i, shift in enumerate(ranked[: len(DASHES)])
        if named[shift] or (not i and peak[shift])
    ]


def _errors(result: Result, reveal: bool) -> dict[Score, np.ndarray]:
    """Each model's mean loss over a sliding window, at every event."""

    def total(values: np.ndarray) -> np.ndarray:
        return np.convolve(values, np.ones(WINDOW))[: len(values)]

    scores = [s for s in scored_models(result, reveal) if s != Score.KNOWING and result.run.seen]
    losses = {score: result.run.log.score(score) for score in scores}
    with np.errstate(invalid="ignore"):
        return {
            s: total(np.nan_to_num(loss)) / total(~np.isnan(loss)) for s, loss in losses.items()
        }


def _alarm_lane(watch: Watch) -> tuple[list[Mark], Ticks]:
    def height(p: np.ndarray | float) -> np.ndarray:
        return _lane(2)(np.log10(p) / -DECADES)

    alarms = watch.p_values <= ALPHA
    marks: list[Mark] = [
        Rule(
            float(height(ALPHA)),
            vertical=False,
            ink=Ink.ALARM,
            width=1,
            dash="dotted",
            label="α",
            legend=False,
        ),
        Curve(
            watch.ends,
            height(watch.p_values),
            ink=Ink.TEXT,
            width=1.2,
            label="p-value",
            legend=False,
        ),
        Points(watch.ends[~alarms], height(watch.p_values[~alarms]), ink=Ink.TEXT, size=4),
        Points(
            watch.ends[alarms],
            height(watch.p_values[alarms]),
            ink=Ink.ALARM,
            shape="triangle",
            size=9,
            label="alarm",
        ),
    ]
    return marks, [(float(height(p)), f"{p:g}") for p in (1, ALPHA, 10.0**-DECADES)]


def _culprit_lane(result: Result, suspects: list[ShiftVariable]) -> tuple[list[Mark], Ticks]:
    (rows, events), height = thinned(result), _lane(1)
    marks: list[Mark] = [
        Curve(
            events,
            height(result.track(shift, Track.SHIFTED)[rows]),
            ink=Ink.SHIFT,
            dash=dash,
            label=shift.symbol,
        )
        for shift, dash in zip(suspects, DASHES, strict=False)
    ]
    return marks, [(float(height(p)), f"{p:.0%}") for p in (0, 1)]


def _error_lane(
    result: Result, watch: Watch, errors: dict[Score, np.ndarray]
) -> tuple[list[Mark], Ticks]:
    if not errors:
        return [], []
    network, (rows, events) = result.settings.network, thinned(result)
    rates = network.classifies
    peak = np.nanmax(
        np.concatenate([watch.errors, *errors.values()]), initial=0.3 if rates else 1e-9
    )
    top, height = round_up(peak), _lane(0)
    marks: list[Mark] = [
        Curve(
            events,
            height(values[rows] / top),
            ink=MODELS[s][1],
            dash=MODELS[s][2],
            label=f"{MODELS[s][0]} network",
        )
        for s, values in errors.items()
    ]
    if rates:
        marks.insert(
            0,
            Curve(watch.ends, height(watch.errors / top), ink=Ink.PINK, label="watched classifier"),
        )
    return marks, [(float(height(v / top)), error_text(network, v)) for v in (0, top)]


def _streak(events: np.ndarray, holds: np.ndarray) -> int | None:
    """The event that starts the final run of True in `holds`, or None if it ends in False."""
    if not len(holds) or not holds[-1]:
        return None
    return int(events[np.flatnonzero(np.diff(holds, prepend=False))[-1]])


def _title_and_caption(
    result: Result, watch: Watch, errors: dict[Score, np.ndarray]
) -> tuple[str, str]:
    alarms = watch.p_values <= ALPHA
    if not len(alarms):
        alarm = f"D-PDDM waits for {WINDOW} events"
    elif since := _streak(watch.ends, alarms):
        alarm = f"D-PDDM has alarmed since event {since:,}"
    else:
        alarm = "D-PDDM is quiet now" if alarms.any() else "D-PDDM is quiet"
    culprit = "Adapt names no culprit"
    if result.posterior.ridge:
        culprit = "Adapt's verdict rests on its prior"
    elif found := result.posterior.culprits():
        named = result.track(found[0].shift, Track.SHIFTED) > CERTAIN
        since = _streak(np.arange(len(named)) + result.run.first + 1, named)
        culprit = f"Adapt has named {found[0].shift.symbol}" + (
            f" since event {since:,}" if since else ""
        )
    network, now = result.settings.network, ""
    if errors and np.isfinite(errors[Score.FIXED][-1]):
        fixed, adapting = (
            error_text(network, errors[s][-1]) for s in (Score.FIXED, Score.ADAPTING)
        )
        now = f"The fixed network's recent error is {fixed}, and the adapting one's {adapting}. "
    return f"{alarm}, and {culprit}", (
        f"{now}D-PDDM, from Detect, tests whether classifiers that fit healthy events disagree "
        f"on the last {WINDOW}. About {ALPHA:.0%} of its tests alarm by chance."
    )


def _table(
    result: Result, watch: Watch, suspects: list[ShiftVariable], errors: dict[Score, np.ndarray]
) -> PlotData:
    rows, events = thinned(result)
    series = {"D-PDDM p-value": (watch.ends, watch.p_values)}
    series |= {
        f"P({s.name} shifted)": (events, result.track(s, Track.SHIFTED)[rows]) for s in suspects
    }
    series |= {
        f"{MODELS[s][0]} network's error": (events, values[rows]) for s, values in errors.items()
    }
    series |= {"watched classifier's error": (watch.ends, watch.errors)} if errors else {}
    cells = [
        (name, int(event), float(value))
        for name, (at, values) in series.items()
        for event, value in zip(at, values, strict=True)
        if np.isfinite(value)
    ]
    return PlotData(("series", "event", "value"), cells)
