"""Plots of alarm rate and true error, by period and by the share of current rows in a batch."""

import numpy as np

from core.data.experiments import SHARES, Series
from core.figures.detect.curves import RATE, STYLES, level_rule, rate_axis, rate_marks
from core.figures.palette import Ink
from core.figures.plot import Axis, Curve, Mark, Plot, PlotData, Points, Rule
from core.figures.stock import notice
from core.intervals import alarm_rates
from core.monitoring import DPDDM, LABELS
from core.phrases import short

_MOST_TICK_LETTERS = 34


def _detector_marks(x: np.ndarray, series: Series, alpha: float) -> list[Mark]:
    marks: list[Mark] = [level_rule(alpha)]
    for name in sorted(series.p_values, key=lambda name: name == DPDDM):
        marks += rate_marks(
            x, alarm_rates(series.p_values[name], alpha), LABELS[name], *STYLES[name]
        )
    return marks


def _data(series: Series, alpha: float, reveal: bool) -> PlotData:
    header, columns = [series.axis, "batch size"], [series.names, series.batch_sizes]
    for name, p_values in series.p_values.items():
        rates = alarm_rates(p_values, alpha)
        header += [f"{LABELS[name]} {part}" for part in ("alarm rate", "low", "high")]
        columns += [rates.rate.tolist(), rates.low.tolist(), rates.high.tolist()]
    if reveal and np.isfinite(series.errors).any():
        header.append("true error")
        columns.append(series.errors.tolist())
    return PlotData(tuple(header), list(zip(*columns, strict=False)))


def _batches(series: Series) -> str:
    sizes = sorted(set(series.batch_sizes))
    span = f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else "".join(map(str, sizes))
    return f"Batches of {span} rows, with 95% intervals."


def _period_axis(series: Series) -> Axis:
    names = ["ref.", *(short(name, 11) for name in series.names[1:])]
    every = -(-sum(len(name) + 2 for name in names) // _MOST_TICK_LETTERS)
    ticks = tuple((float(at), name) for at, name in enumerate(names) if at % every == 0)
    return Axis(short(series.axis), (-0.5, len(names) - 0.2), ticks=ticks)


def alarms_over_time(series: Series, alpha: float) -> Plot:
    marks = _detector_marks(np.arange(len(series.names), dtype=float), series, alpha)
    return Plot(
        "data-alarms-over-time",
        "Alarms, period by period",
        _period_axis(series),
        RATE,
        marks,
        caption=f"{_batches(series)} The first point is unseen reference rows.",
        data=_data(series, alpha, reveal=False),
    )


def error_over_time(series: Series, reveal: bool) -> Plot:
    name, title, errors = "data-error-over-time", "True error, period by period", series.errors
    if not reveal or np.isnan(errors[1:]).all():
        return notice(
            name, title, "Needs classes in the current table." if reveal else "Needs Reveal truth."
        )
    x = np.arange(len(errors), dtype=float)
    marks: list[Mark] = [
        Curve(x, errors, ink=Ink.TRUTH, label="True error"),
        Points(x, errors, ink=Ink.TRUTH, size=5, label="True error", legend=False),
    ]
    if np.isfinite(errors[0]):
        marks.insert(
            0,
            Rule(
                errors[0],
                vertical=False,
                ink=Ink.TRAINING,
                dash="dotted",
                width=1.4,
                label="On the reference",
            ),
        )
    return Plot(
        name,
        title,
        _period_axis(series),
        Axis("error", (0, max(0.05, 1.15 * np.nanmax(errors))), percent=True),
        marks,
        caption="On every labelled row of each period.",
        data=PlotData(
            (series.axis, "true error"), list(zip(series.names, errors.tolist(), strict=True))
        ),
    )


def alarms_over_shares(series: Series, alpha: float, reveal: bool) -> Plot:
    x = np.array(SHARES)
    marks = _detector_marks(x, series, alpha)
    if reveal and np.isfinite(series.errors).all():
        marks.append(Curve(x, series.errors, ink=Ink.TRUTH, label="True error"))
    return Plot(
        "data-alarms-over-share",
        "Alarms as an out-group takes over",
        Axis("share of current rows in the batch", (-0.03, 1.06), percent=True),
        rate_axis(marks),
        marks,
        caption=f"{_batches(series)} The rest of each batch is unseen reference rows.",
        data=_data(series, alpha, reveal),
    )
