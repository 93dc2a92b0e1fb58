"""The columns ranked by change, and one column's two distributions."""

from dataclasses import replace

import numpy as np

from core.data.changes import Change, Counts, value_counts
from core.data.drift import Drift
from core.data.reading.table import Column
from core.figures.data.wording import changed_columns, described, effect, p_text, remark
from core.figures.palette import Ink
from core.figures.plot import Axis, Band, Bars, Curve, Dash, Mark, Plot, PlotData, Text
from core.figures.stock import row_axis, row_bar
from core.phrases import short

RANKED = 6
_MOST_BARS = 7
_NAME_LETTERS = 18
_TICK_LETTERS = 32
"""How many fit under the plot in a window 1280 pixels wide."""
_SIDES = (("Reference", Ink.TRAINING), ("Current", Ink.DEPLOYED))


_Drawing = tuple[Axis, Axis, list[Mark]]


def ranking_plot(found: Drift) -> Plot:
    """Horizontal bars of the largest column distances. Bar k is at y = −k."""
    ranked = found.ranked()
    top = ranked[:RANKED]
    reach = max(0.1, *(1.05 * change.size for change in top))
    marks: list[Mark] = []
    for row, change in enumerate(top):
        standing = _standing(found, change)
        ink = Ink.DEPLOYED if change.matters(found.alpha) else Ink.MUTED
        marks.append(replace(row_bar(row, change.size, ink), opacity=0.3 if standing else 0.9))
        marks += [Text(reach / 50, -row, standing, size=10, align="left")] * bool(standing)
    rows = [
        (
            c.name,
            c.kind,
            c.size,
            c.p_value,
            c.corrected,
            c.changed(found.alpha),
            described(found, c),
        )
        for c in ranked
    ]
    return Plot(
        "data-columns",
        changed_columns(found),
        Axis("distance from the reference", (0, reach)),
        row_axis(short(change.name, _NAME_LETTERS) for change in top),
        marks,
        caption="0 is the same distribution and 1 is no overlap. The tests allow for the number "
        f"of columns.{f' The first {RANKED} are drawn.' * (len(ranked) > RANKED)}",
        data=PlotData(
            ("column", "kind", "distance", "p", "corrected p", "changed", "remark"), rows
        ),
    )


def _standing(found: Drift, change: Change) -> str:
    """Why the column's change need not worry anyone, or ""."""
    if not change.matters(found.alpha):
        return "a trifle" if change.changed(found.alpha) else "within chance"
    return "the model hardly uses it" if found.relies_on(change.name) is False else ""


def distribution_plot(found: Drift, change: Change) -> Plot:
    """One column in both tables: histograms, or bars if it has categories or few values."""
    before, after = found.watched.reference_column(change.name), found.rows.column(change.name)
    if before.kind == "categorical" and not found.pair:
        after = found.watched.sketches[change.name].coarse(after)
    if (counts := value_counts(before, after)) is None:
        (x, y, marks), data = _histograms(before, after), None
    else:
        names, shares = _shares(counts, change)
        bars = _category_bars if change.kind == "categorical" else _number_bars
        x, y, marks = bars(names, shares, change)
        header = (change.name, "reference share", "current share")
        data = PlotData(header, list(zip(names, *shares.tolist(), strict=True)))
    striking = change.constant or change.new or np.ptp(change.missing) >= 0.05
    said = remark(change) if striking else ""
    return Plot(
        "data-distribution",
        f"{short(change.name, 24)}. {said}" if said else f"{short(change.name, 24)}, then and now",
        x,
        y,
        marks,
        caption=f"Distance {change.size:.2f}; {p_text(change.corrected)} after correction. "
        f"{effect(found, change)}".rstrip(),
        data=data,
    )


def _histograms(*sides: Column) -> _Drawing:
    present = [side.values[~np.isnan(side.values)] for side in sides]
    edges = _edges([values for values in present if len(values)])
    marks: list[Mark] = []
    top = 0.0
    for side, values, (label, ink) in zip(sides, present, _SIDES, strict=True):
        shares = np.histogram(values.clip(edges[0], edges[-1]), edges)[0] / len(side.values)
        x, y = np.repeat(edges, 2), np.r_[0, np.repeat(shares, 2), 0]
        marks.append(Band(x, np.zeros_like(y), y, ink=ink, opacity=0.25))
        dash: Dash = "solid" if ink is Ink.DEPLOYED else "dotted"
        marks.append(Curve(x, y, ink=ink, label=label, width=1.6, dash=dash))
        top = max(top, shares.max())
    return Axis(short(sides[0].name, 40), (edges[0], edges[-1])), _share_axis(top), marks


def _edges(sides: list[np.ndarray]) -> np.ndarray:
    """Bin edges from the 0.5% to the 99.5% quantile.

    For rounded values the bin width is a multiple of their step, so that no bin is empty by
    accident.
    """
    ends = np.array([np.quantile(values, (0.005, 0.995), method="nearest") for values in sides])
    low, high = float(ends.min()), float(ends.max())
    if low == high:
        low, high = min(map(np.min, sides)), max(map(np.max, sides))
    bins = int(np.clip(2 * min(map(len, sides)) ** (1 / 3) + 4, 8, 30))
    step = np.diff(
        np.unique(np.concatenate([[low, high], *(values[:2000] for values in sides)]))
    ).min()
    width = (high / bins - low / bins) or step
    if step > width / 100:
        low, width = low - step / 2, step * np.ceil(width / step)
    return low + width * np.arange(np.ceil(high / width - low / width) + 1)


def _shares(table: Counts, change: Change) -> tuple[list[str], np.ndarray]:
    """The names of the values, and their (2, values) shares of all rows. Missing ones come last."""
    missing = np.array(change.missing)[:, None]
    shares = table.counts / np.maximum(table.counts.sum(1, keepdims=True), 1) * (1 - missing)
    if missing.any():
        return [*table.names, "(blank)"], np.column_stack([shares, missing])
    return list(table.names), shares


def _share_axis(largest: float) -> Axis:
    return Axis("share of rows", (0, 1.08 * largest or 1.0), percent=True)


def _paired_bars(shares: np.ndarray, horizontal: bool) -> list[Mark]:
    """Two bars for value k: upright around x = k, or horizontal around y = −k."""
    centres, sign = np.arange(shares.shape[1]), -1 if horizontal else 1
    return [
        Bars(
            sign * (centres + offset),
            row,
            0.36,
            horizontal=horizontal,
            ink=ink,
            opacity=0.85,
            label=label,
        )
        for offset, row, (label, ink) in zip((-0.19, 0.19), shares, _SIDES, strict=True)
    ]


def _category_bars(names: list[str], shares: np.ndarray, change: Change) -> _Drawing:
    """Horizontal, so that names cannot run together. The least changed are pooled as "others"."""
    if len(names) > _MOST_BARS:
        count = len(names) - any(change.missing)
        by_change = np.argsort(-np.ptp(shares[:, :count], axis=0), kind="stable")
        kept, rest = np.split(by_change, [_MOST_BARS - 2])
        names = [*(names[place] for place in kept), "others", *names[count:]]
        shares = np.column_stack([shares[:, kept], shares[:, rest].sum(1), shares[:, count:]])
    rows = row_axis(short(name, _NAME_LETTERS) for name in names)
    return _share_axis(shares.max()), rows, _paired_bars(shares, horizontal=True)


def _number_bars(names: list[str], shares: np.ndarray, change: Change) -> _Drawing:
    """Upright, with only as many ticks as fit. The last bar always has one."""
    labels = [short(name, 10) for name in names]
    every = -(-len(labels) * (max(map(len, labels)) + 1) // _TICK_LETTERS)
    ticks = tuple((float(at), label) for at, label in enumerate(labels))[::-every][::-1]
    x = Axis(short(change.name, 40), (-0.6, len(names) - 0.4), ticks=ticks)
    return x, _share_axis(shares.max()), _paired_bars(shares, horizontal=False)
