"""Axes that depend on the network alone, so that they hold still during a drag."""

from dataclasses import replace
from math import ceil, floor, log, log10

import numpy as np

from core.adapt.network import Gaussian, Network
from core.adapt.network.scales import NOISE_REACH, marginals, offset_reach
from core.adapt.network.shifts import ShiftVariable
from core.figures.plot import Axis, Range
from core.phrases import short

BINS = 96
LETTER = 0.58
"""A letter's width, as a share of the size of the type."""
_NOISE_TICKS = (0.01, 0.25, 1, 4, 100)


def round_up(value: float) -> float:
    power = 10.0 ** floor(log10(value))
    return next(power * size for size in (1, 1.5, 2, 3, 4, 6, 8, 10) if power * size >= value)


def shift_range(network: Network, shift: ShiftVariable) -> Range:
    """A shift's default axis range: a little more than its slider covers."""
    node = network[shift.node]
    if not isinstance(node, Gaussian):
        return -0.05, 0.6
    reach = 1.12 * (log(NOISE_REACH) if shift.kind == "noise" else offset_reach(network, node))
    return -reach, reach


def plotted(shift: ShiftVariable, sizes: np.ndarray | float) -> np.ndarray:
    """Sizes as coordinates on `shift_axis`: a noise factor's ln becomes its log₁₀."""
    return np.asarray(sizes) / (log(10) if shift.kind == "noise" else 1)


def shift_axis(network: Network, shift: ShiftVariable, held: np.ndarray) -> Axis:
    """An axis over `shift_range`, widened to include the sizes `held`."""
    low, high = shift_range(network, shift)
    if (furthest := np.abs(held).max(initial=0)) > high:
        high = round_up(1.05 * furthest)
        low = low if shift.kind == "table" else -high
    if shift.kind == "table":
        return Axis(shift.symbol, (low, high), percent=True)
    if shift.kind == "offset":
        return Axis(shift.symbol, (low, high))
    ticks = tuple((log10(factor), f"×{factor:g}") for factor in _NOISE_TICKS)
    return Axis(shift.symbol, (low / log(10), high / log(10)), log=True, ticks=ticks)


def fitted_axis(axis: Axis, values: np.ndarray) -> Axis:
    """The axis fitted to the values, with its ends rounded so that they seldom change."""
    (low, high), values = axis.range, values[np.isfinite(values)]
    if not len(values) or axis.log:
        return axis
    step = round_up(max(float(np.ptp(values)), (high - low) / 15) / 4)
    first, last = floor(values.min() / step - 0.5), ceil(values.max() / step + 0.5)
    return replace(axis, range=(max(first, -0.25 if axis.percent else first) * step, last * step))


def node_range(network: Network, name: str) -> Range:
    mean, sd = marginals(network)[name]
    return mean - 3.5 * sd, mean + 3.5 * sd


def event_axis(seen: int) -> Axis:
    return Axis("event", (0, round_up(max(seen, 10))), whole=True)


def smoothed_histogram(
    draws: np.ndarray, span: Range, bins: int = BINS, blur: float = 2.6
) -> np.ndarray:
    """A smoothed histogram over `span`, with a peak of 1. Draws beyond it gather at its ends."""
    places = ((draws - span[0]) * ((bins - 1) / (span[1] - span[0]))).clip(0, bins - 1)
    width = max(blur, 0.3 * float(places[::8].std()) * (2 * np.count_nonzero(draws) > len(draws)))
    offsets = np.arange(1 - bins, bins)
    counts = np.bincount(places.round().astype(int), minlength=bins)
    smooth = np.convolve(np.exp(-0.5 * (offsets / width) ** 2), counts, "valid")
    return smooth / smooth.max()


def scaled_to_peak(log_values: np.ndarray) -> np.ndarray:
    """exp(log_values), scaled to a maximum of 1."""
    return np.exp(log_values - log_values.max())


def clipped(text: str, width: float, size: float) -> str:
    """Text cut to about this width."""
    return short(text, max(2, int(width / (LETTER * size))))
