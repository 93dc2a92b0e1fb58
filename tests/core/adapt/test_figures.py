"""Every view of every kind of network, at the sliders' extremes."""

import re
from dataclasses import fields

import numpy as np
import pytest

from core.adapt.network import Network, shipped, shipped_names
from core.adapt.network.shifts import all_shifts
from core.adapt.settings import AdaptSettings, Move
from core.adapt.simulation.faults import FAULTS, dials
from core.figures.adapt.page import picture, plots
from core.figures.data_table import data_table
from core.figures.palette import Ink
from core.figures.plot import Band, Curve, Text
from core.progress import finish
from tests.core.adapt.engine import LOOPED, discrete, gaussian
from tests.print_rules import assert_printable

QUICK = AdaptSettings().changed({"assumptions.particles": 32})
CHAIN = [gaussian("g0", [0], [1])] + [
    gaussian(f"g{i}", [1], [1], [f"g{i - 1}"], [[0.8]], observed=i % 2 == 1) for i in range(1, 14)
]
NETWORKS = [
    *map(shipped, shipped_names()),
    LOOPED,
    Network.parse({"name": "continuous", "nodes": CHAIN, "target": "g0"}),
    Network.parse(
        {"name": "one node", "nodes": [discrete("<b>x</b>", [[0.1] * 10])], "target": "<b>x</b>"}
    ),
    Network.parse(
        {"name": "one reading", "nodes": [gaussian("x", [0], [1], observed=True)], "target": "x"}
    ),
]


def extreme(network, sign):
    def value(dial):
        if dial.fault == "table":
            return tuple(np.eye(len(dial.rest))[np.argsort(dial.rest)[-1]].tolist())
        slider = FAULTS[dial.fault].slider(network, dial)
        # A sensor that is wholly stuck or missing would hide all its other faults.
        most = 0.5 if dial.fault in ("stuck", "missing") else slider.high
        return float(most if sign > 0 else slider.low)

    return {name: value(dial) for name, dial in dials(network).items()}


def assert_sound(plot):
    words = [plot.title, plot.caption, *(m.text for m in plot.marks if isinstance(m, Text))]
    assert plot.title and not re.search(r"(?i)\bnan\b", " ".join(words))
    assert all(
        np.isfinite(axis.range).all() and axis.range[0] < axis.range[1] for axis in (plot.x, plot.y)
    )
    for mark in plot.marks:
        arrays = [v for f in fields(mark) if isinstance(v := getattr(mark, f.name), np.ndarray)]
        assert isinstance(mark, Curve) or all(np.isfinite(array).all() for array in arrays)
    assert data_table(plot).header
    assert_printable(plot)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("network", NETWORKS, ids=lambda network: network.name)
@pytest.mark.parametrize(
    ("prior", "sign", "events"),
    [("sparse", 1, 7), ("paper", -1, 4), ("none", 1, 2), ("sparse", 1, 0)],
)
def test_every_view_is_sound_at_the_extremes(network, prior, sign, events):
    chosen = QUICK.opened(network).moved(extreme(network, sign))
    chosen = chosen.changed({"events": events, "assumptions.prior": prior})
    views = [{"tab": tab} for tab in ("network", "events", "joint")] + [
        *[{"tab": "incidents"}] * (prior == "sparse"),
        {"compact": True},
        {"phase": "prior"},
        {"phase": "evidence"},
    ]
    views += [
        {"tab": "node", "chosen": name} for name in [*network.by_name, *all_shifts(network)][::3]
    ]
    for view in views:
        for plot in finish(plots(chosen.changed({"view": view}), True)):
            assert_sound(plot)


def headline(chosen, **shifts):
    moves = tuple((name.replace("_", "."), value) for name, value in shifts.items())
    return finish(picture(chosen.changed({"timeline": [Move(shifts=moves)]}), True)).main.title


def test_the_headline_says_what_the_posterior_says():
    chosen = AdaptSettings()
    assert headline(chosen) == "No shift found in 150 events"
    assert headline(chosen, B_offset=-9.0).startswith(("Sensor B reads 8.", "Sensor B reads 9."))
    assert "too low" in headline(chosen, B_offset=-9.0)
    assert headline(chosen, C_noise=4.0).startswith("The noise of Sensor C is")
    assert "ΔA and ΔB" in headline(chosen, A_offset=20.0, B_offset=-8.0)
    assert "rests on the prior" in headline(chosen, A_offset=8.0, B_offset=8.0, C_offset=8.0)


@pytest.mark.parametrize("tab", ["network", "node", "events", "joint"])
def test_nothing_of_the_truth_shows_until_it_is_revealed(tab):
    chosen = QUICK.changed(
        {"view.tab": tab, "timeline": [Move(at=12, shifts=(("A.offset", 9.0),))]}
    )

    def inks(reveal):
        return {mark.ink for plot in finish(plots(chosen, reveal)) for mark in plot.marks}

    assert inks(True) - inks(False) >= {Ink.TRUTH, Ink.DEPLOYED}
    assert finish(picture(chosen, False)).verdicts.errors == ("–", "–", "–")


def test_axes_hold_still_during_a_drag():
    pictures = [finish(picture(QUICK.moved({"A.offset": x}), True, True)) for x in (-20, 4, 25)]
    for same in zip(*([shown.main, *shown.support] for shown in pictures), strict=True):
        assert len({(plot.x, plot.name == "mistakes" or plot.y) for plot in same}) == 1


def test_at_rest_the_axis_closes_in_on_the_posteriors_band():
    plot = finish(picture(QUICK, True)).support[0]
    (band,), (low, high) = (m for m in plot.marks if isinstance(m, Band)), plot.y.range
    assert low <= band.low[3:].min() and band.high[3:].max() <= high
    assert np.median(band.high - band.low) > (high - low) / 20


def test_one_timeline_shows_the_alarm_the_culprit_and_the_error():
    timeline = [Move(at=50, shifts=(("A.offset", 20.0),))]
    chosen = QUICK.changed({"view.tab": "monitor", "timeline": timeline, "events": 120})
    plot = finish(plots(chosen, True))[0]
    assert_sound(plot)
    assert "D-PDDM has alarmed since" in plot.title and "named ΔA since event 5" in plot.title
    last = {series: value for series, _, value in plot.data.rows}
    assert last["adapting network's error"] < last["fixed network's error"]
