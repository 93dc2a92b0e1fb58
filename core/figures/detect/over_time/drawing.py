"""The curve that the user draws, and what a drag or a stroke does to it. No heavy imports."""

import numpy as np

from core.detect.over_time.future import SHAPES, ShiftCurve
from core.detect.settings import DetectSettings
from core.figures.palette import Ink
from core.figures.plot import Axis, Curve, Mark, Plot, PlotData, Points, Rule
from core.phrases import counted
from core.settings import Number

START, PEAK = "start", "peak"
"""The keys of the two handles."""


def batch_axis(batches: int) -> Axis:
    return Axis("batch", (-0.5, batches - 0.5), whole=True)


def playhead(now: int) -> Rule:
    return Rule(now, ink=Ink.TEXT, width=1.2, label="Now", legend=False)


def future_plot(settings: DetectSettings) -> Plot:
    world, time = settings.data, settings.time
    (slider, curve), future = time.edited(world), time.future(world)
    control: Number = future.rest.control(slider)
    t, rest, room = (
        np.arange(time.batches),
        future.rest.get(slider),
        (control.high - control.low) / 16,
    )
    values = future.values(slider, t)
    marks: list[Mark] = [
        Rule(
            rest,
            vertical=False,
            ink=Ink.TRAINING,
            width=1,
            dash="dotted",
            label="No shift",
            legend=False,
        ),
        Curve(
            t,
            values,
            ink=Ink.DEPLOYED,
            width=2.6,
            label=control.label,
            legend=False,
        ),
    ]
    if curve and curve.shape != "drawn":
        for key, at, value in ((START, curve.start, rest), (PEAK, _peak(curve), curve.size)):
            x, y = np.array([[at], [value]] if at < time.batches else [t[-1:], values[-1:]])
            marks.append(Points(x, y, ink=Ink.DEPLOYED, size=15, hollow=key == START, key=key))
    others = set(future.sliders) - {slider}
    shape = SHAPES[curve.shape if curve else "none"].lower().replace("draw your own", "as drawn")
    return Plot(
        "future",
        f"The future: {shape}" + f", with {counted(len(others), 'other shift')}" * bool(others),
        batch_axis(time.batches),
        Axis(control.label, (control.low - room, control.high + room), percent=control.percent),
        [*marks, playhead(time.now)],
        data=PlotData(("batch", control.label), list(enumerate(values.tolist()))),
    )


def _peak(curve: ShiftCurve) -> int:
    return curve.start + (curve.length - 1) * (curve.shape != "sudden")


def dragged(settings: DetectSettings, key: str, right: float, up: float) -> dict[str, object]:
    """The changes to `OverTime` once a handle is this far from where `settings` have it."""
    world, time = settings.data, settings.time
    (slider, curve), last = time.edited(world), time.batches - 1
    if curve is None:
        return {}
    at = min(curve.start if key == START else _peak(curve), last)
    to = int(np.clip(round(at + right), 0, last))
    timing = {"start": to}
    if key == PEAK and curve.shape != "sudden":
        timing = {"length": max(1, to - curve.start + 1)}
    size = world.no_shift.control(slider).nearest(curve.size + up) if key == PEAK else curve.size
    return time.adjusted(world, {**timing, "size": size})


def brushed(settings: DetectSettings, batch: float, value: float) -> dict[str, object]:
    """The changes to `OverTime` after the pen has touched this point of a drawn curve."""
    world, time = settings.data, settings.time
    slider, curve = time.edited(world)
    if curve is None:
        return {}
    drawn = np.array(curve.drawn)
    under = np.abs(np.arange(len(drawn)) + 0.5 - batch * len(drawn) / time.batches) <= 1.2
    drawn[under] = world.no_shift.control(slider).nearest(value)
    return time.adjusted(world, {"drawn": drawn.tolist()})
