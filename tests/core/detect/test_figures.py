import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.detect.settings import DetectSettings, Experiment
from core.detect.sweeps import along, slider_values
from core.detect.tabs import TABS
from core.figures.data_table import data_table
from core.figures.detect import curves, harm_map, quality
from core.figures.detect.live import baselines, live
from core.figures.detect.page import plots
from core.figures.palette import Ink
from core.figures.plot import Curve, Points, Rule
from core.lessons import detect_measures
from core.progress import finish
from core.worlds import WORLDS
from core.worlds.sine import Sine, SineShift, wave
from tests.print_rules import assert_printable

SMALL = {"classifier.steps": 60, "rivals.count": 60, "rivals.rounds": 99, "data.size": 300}
OTHER_KINDS = {"data.kind": "gaussians", "classifier.kind": "logistic", "rivals.count": 60}


def settings(changes=None):
    return DetectSettings().changed(changes or {})


def now(changes=None, reveal=True):
    return finish(live(settings(changes), reveal))


def marks(plot, label):
    return [mark for mark in plot.marks if mark.label == label]


def assert_drawable(plot):
    assert "nan" not in re.findall(r"\w+", f"{plot.title} {plot.caption}".lower())
    for axis in (plot.x, plot.y):
        assert np.isfinite(axis.range).all()
        assert axis.range[0] < axis.range[1]
    for mark in plot.marks:
        if isinstance(mark, Points):
            assert np.isfinite([mark.x, mark.y]).all()
        if isinstance(mark, Rule):
            assert np.isfinite(mark.at)
    assert_printable(plot)


@pytest.fixture
def few_trials(monkeypatch):
    for module in (curves, harm_map, quality):
        monkeypatch.setattr(module, "_TRIALS", 20)


@pytest.mark.parametrize(
    ("changes", "reveal", "start"),
    [
        ({}, True, "Alarm: models"),
        ({"shift.zeta": 0.0, "shift.gap": 3.0}, True, "No alarm: the rivals"),
        ({"shift": SineShift(gap=3.0, rule=2.0)}, True, "No alarm, yet"),
        ({"shift": SineShift(gap=3.0, rule=2.0)}, False, "No alarm: the rivals"),
        ({"shift.zeta": 1.0, "test.batch_size": 500}, True, "Alarm, though"),
        (
            {f"layers.{name}": False for name in ("fan", "field", "rival")},
            True,
            "The classifier is",
        ),
    ],
)
def test_the_headline_follows_the_result(changes, reveal, start):
    assert now(changes, reveal).scene.title.startswith(start)


def test_the_picture_shows_the_disagreement_that_the_caption_states():
    shown = now({"layers.disputed": True})
    (disputed,) = marks(shown.scene, "Disputed")
    assert f"on {len(disputed.x) / 50:.0%} of this batch" in shown.scene.caption
    assert shown.tests.null.marks[-1].at == len(disputed.x) / 50


def test_the_drawn_boundary_is_the_classifiers(fitted):
    (line,) = marks(now().scene, "Classifier")
    points = np.column_stack([line.x, line.y])[np.isfinite(line.x)]
    below, above = (fitted.model.predict(points + np.array([0, dy])) for dy in (-0.05, 0.05))
    assert (below != above).all()


@pytest.mark.parametrize("dims", [2, 10])
def test_a_drag_moves_the_same_points_within_still_axes(dims):
    a, b = (now({"shift.zeta": zeta, "data.dims": dims}).scene for zeta in (0.0, 0.5))
    assert (a.x, a.y, list(a.legend())) == (b.x, b.y, list(b.legend()))
    before, after = (marks(plot, "Deployed")[0] for plot in (a, b))
    if dims == 2:
        assert after.x - before.x == pytest.approx(0.5)
    else:
        assert after.y - after.x == pytest.approx(before.y - before.x)


@pytest.mark.parametrize("zeta", [0.0, 3.0])
def test_dragging_above_two_dimensions_carries_the_centre_along(zeta, rng):
    noise = rng.normal(size=(20_000, 9))
    ends = (zeta, Sine(dims=10).dragged(SineShift(zeta=zeta), 1.5, 0)["zeta"])
    start, end = (wave(np.pi + at + noise).mean() for at in ends)
    assert end - start == pytest.approx(1.5, abs=0.05)


def test_stepping_through_rivals_goes_down_the_ranks():
    ranked = (now({"layers.rank": rank, "layers.disputed": True}).scene for rank in (1, 30, 1000))
    first, middle, last = (len(marks(plot, "Disputed")[0].x) for plot in ranked)
    assert first > middle > last


def test_slow_motion_shows_the_round_that_it_adds_to_phi():
    shown = now({"view.tab": "rounds", "view.rounds": 37})
    phi = shown.panel.plots[1]
    assert marks(phi, "Φ")[0].length.sum() == 37
    assert marks(phi, "This round")[0].at == len(marks(shown.scene, "Disputed")[0].x) / 50


@pytest.mark.parametrize(
    ("shift", "same"), [({"more": {"mirrored": 1.0}}, True), ({"zeta": 1.0}, False)]
)
def test_the_columns_show_what_a_per_column_test_can_see(shift, same):
    shown = now({"shift": shift, "view.detector": "ks"}).panel.plots
    assert [plot.name for plot in shown] == ["column-1", "column-2"]
    for old, new, _ in (plot.marks for plot in shown):
        assert (np.abs(old.high - new.y).sum() < 0.1) == same


def test_the_tallys_last_batch_is_the_one_on_show():
    changes = {"view.tab": "tally", "view.draws": 23, "shift.zeta": 0.0, "detectors.running": ()}
    _, p_values, _ = finish(plots(settings(changes), True))
    last = [mark.y[mark.x == 23] for mark in p_values.marks if isinstance(mark, Points)]
    assert np.concatenate(last).tolist() == [now(changes).tests.p_values["dpddm"]]


@pytest.mark.usefixtures("few_trials")
@pytest.mark.parametrize(
    ("tab", "names"),
    [
        ("alarms", ["null", "alarms-over-zeta", "alarms-over-gap"]),
        ("rounds", ["round", "phi-so-far"]),
        ("theory", ["theory-rivals", "theory-proposition", "theory-batch-size"]),
        ("sweep", ["sweep"]),
        ("map", ["map"]),
        ("quality", ["figure-7", "figure-8a", "figure-8b"]),
        ("remedy", ["remedy-boundary", "remedy-working", "remedy-errors"]),
        ("witness", ["witness", "domain-classifier"]),
        ("uncertainty", ["reliability", "coverage", "set-size"]),
    ],
)
def test_each_tab_gives_its_plots_and_keeps_the_truth_hidden(tab, names):
    view = settings(SMALL | {"view.tab": tab, "sweep.trials": 20, "sweep.detectors": ("kl",)})
    shown, hidden = (finish(plots(view, reveal)) for reveal in (True, False))
    assert [plot.name for plot in shown] == ["scene", *names]
    for plot in shown:
        assert_drawable(plot)
    for plot in hidden:
        assert all(mark.ink not in (Ink.TRUTH, Ink.ALARM) for mark in plot.marks)
        assert plot.data is None or "true error" not in plot.data.header


@pytest.mark.usefixtures("few_trials")
@pytest.mark.parametrize("world", list(WORLDS)[1:])
@pytest.mark.parametrize("tab", [tab for tab in TABS if tab != "quality"])
def test_every_other_world_fills_every_tab(world, tab):
    view = settings(OTHER_KINDS | {"data.kind": world, "view.tab": tab, "sweep.trials": 20})
    view = view.changed({"sweep.detectors": ("dpddm",), "detectors.running": ()})
    view = view.changed({"time.runs": 2, "time.batches": 30})
    shown = finish(plots(view, True))
    names = list(view.panel.plots(view))
    assert [plot.name for plot in shown[-len(names) :]] == names
    for plot in shown:
        assert_drawable(plot)
        assert "ζ" not in f"{plot.title} {plot.caption} {plot.x.label} {plot.y.label}"


@pytest.mark.usefixtures("few_trials")
def test_figure_8_has_a_curve_for_each_classifier():
    figures = finish(quality.paper_figures())
    assert [plot.name for plot in figures] == ["figure-7", "figure-8a", "figure-8b"]
    harmless, harmful = ([m for m in plot.marks if isinstance(m, Curve)] for plot in figures[1:])
    assert len(harmless) == len(harmful) == 4
    assert harmless[0].y[-1] < 0.1 < 0.9 < harmful[0].y[-1]


@pytest.mark.parametrize(
    ("kinds", "path"),
    [
        (kinds, path)
        for kinds in (SMALL, OTHER_KINDS)
        for path in settings(kinds).control("sweep.path").options
    ],
)
def test_both_ends_of_every_slider_can_be_drawn(kinds, path):
    experiment = settings(kinds).experiment()
    values, control = slider_values(experiment, path), experiment.control(path)
    assert len(along(experiment, path, values)) > 5
    assert (values[0], values[-1]) == (control.low, control.high)
    for value in (values[0], values[-1]):
        shown = now(kinds | {path: value})
        assert_drawable(shown.scene)
        assert_drawable(shown.tests.null)


@given(st.sampled_from(DetectSettings().detectors.running), st.floats(-6, 6), st.integers(5, 80))
def test_any_baselines_null_shows_this_batch(name, zeta, m):
    case = Experiment().changed({"shift.zeta": zeta, "test.batch_size": m})
    plot = finish(baselines(case, 0, (), name)).null
    assert_drawable(plot)
    assert plot.x.range[0] <= plot.marks[-1].at <= plot.x.range[1]


def test_a_lesson_quotes_the_batch_that_the_tally_shows():
    changes = {"view.tab": "tally", "view.draws": 7, "shift.zeta": 0.0}
    quoted = finish(detect_measures.p(settings(changes), "dpddm"))
    assert quoted == now(changes).tests.p_values["dpddm"]


def test_a_band_that_starts_at_zero_exports_both_edges():
    table = data_table(now({"view.detector": "ks"}).panel.plots[0])
    assert {"low", "high"} <= set(table.header)
