"""Changing, comparing and composing figures."""

import csv
import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from core.cli import run_command
from core.errors import InputError
from core.figure_choices import PlotChoices
from core.figures import animation
from core.figures.adapt.tables import tables
from core.figures.adjusting import adjusted
from core.figures.comparing import Pin
from core.figures.figure import house_style, lay_out
from core.figures.fitting import fitted
from core.figures.fonts import Fonts
from core.figures.options import SIZES, Animation
from core.figures.palette import Ink
from core.figures.panels import sharing_axes
from core.figures.plot import Axis, Band, Bars, Box, Curve, Plot, Points, Text
from core.figures.printing import for_print
from core.figures.sheets import composed, sheet_of
from core.progress import finish
from core.scenario import Scenario, open_scenario, save_scenario
from tests.print_rules import assert_printable, faults
from tests.sample_plots import diagram

QUICK = Scenario(page="adapt").changed({"adapt.events": 5, "adapt.assumptions.particles": 32})
X = np.array([0.0, 1.0])
RATE = Axis("rate", (0, 1), percent=True)


def line(name="line", end=1.0, x="size"):
    return Plot(name, name, Axis(x, (0, end)), RATE, [Curve(X * end, X, label="a")])


def export(folder, scenario, *flags):
    save_scenario(scenario, file := folder / "scenario.json")
    return run_command(["export", str(file), "--out", str(folder), *flags])


def words(path):
    return {node.text for node in ElementTree.parse(path).iter()}


def test_the_command_obeys_the_choices_and_a_png_carries_its_own(tmp_path):
    series = [{"name": "fixed", "shown": False}, {"name": "adapting", "label": "_<b>$x_$"}]
    own = {"plot": "mistakes", "title": "$a_$", "x": {"label": "<i>", "high": 800}}
    scenario = QUICK.changed({"figures": [own | {"series": series}, {"plot": "b", "title": "c"}]})
    assert export(tmp_path, scenario, "--plot", "mistakes", "--format", "svg,png,csv") == 0
    drawn = words(tmp_path / "mistakes.svg")
    assert {"$a_$", "<i>", "800", "_<b>$x_$"} <= drawn and not {"fixed", "adapting"} & drawn
    assert "fixed" in (tmp_path / "mistakes.csv").read_text("utf-8")
    assert open_scenario(tmp_path / "scenario.json") == scenario
    assert open_scenario(tmp_path / "mistakes.png").figures == scenario.figures[:1]
    assert "figures" not in json.loads(QUICK.to_bytes())


def test_ranges_are_in_the_units_of_the_ticks():
    plot = replace(line(), x=Axis("m", (0, 3), log=True))
    plot = adjusted(plot, PlotChoices.parse({"plot": "", "x": {"low": 100}, "y": {"high": 50}}))
    assert (plot.x.range, plot.y.range) == ((2, 3), (0, 0.5))


@pytest.mark.parametrize(
    ("ends", "cause"),
    [
        ({"low": 5, "high": 2}, "low to high, not 5 to 2"),
        ({"low": 2000}, "low to high, not 2000 to 1000"),
        ({"low": 0}, "start above 0"),
        ({"low": 999.9999999}, "too close"),
        ({"high": float("inf")}, "finite"),
    ],
)
def test_a_bad_range_is_explained(ends, cause):
    plot = replace(line(), x=Axis("m", (0, 3), log=True))
    with pytest.raises(InputError, match=cause):
        adjusted(plot, PlotChoices.parse({"plot": "", "x": ends}))


@pytest.mark.parametrize(("shared", "end", "label"), [(True, 3, ""), (False, 1, "size")])
def test_panels_are_lettered_and_share_only_axes_that_are_alike(shared, end, label):
    plots = line("short"), line("long", 3), line("other", 9, "age")
    with house_style(Fonts()):
        figure = lay_out(composed([*map(sheet_of, plots)], 1, shared=shared), SIZES["page"], True)
    assert [(a.get_title("left"), a.get_xlim()[1], a.get_xlabel()) for a in figure.axes] == [
        ("(a) short", end, label),
        ("(b) long", 3, "size"),
        ("(c) other", 9, "age"),
    ]
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["a"]


def test_an_overlay_keeps_both_states_in_view_unless_they_cannot_share_axes():
    (both,) = sheet_of(line(), pin=Pin({"line": line(end=3)})).panels
    now, then, _ = both.marks
    assert (now.x[-1], then.x[-1], both.x.range) == (1, 3, (0, 3)) and then.opacity < now.opacity
    apart = sheet_of(line(), pin=Pin({"line": line(end=3, x="age")}))
    assert [panel.state for panel in apart.panels] == ["Pinned", "Now"]


def test_the_command_composes_a_comparison(tmp_path):
    save_scenario(QUICK.turned({"adapt.A.offset": 2.0}), before := tmp_path / "before.json")
    flags = "--compose", "mistakes,network", "--pin", str(before), "--format", "svg,csv"
    assert export(tmp_path, QUICK, *flags, "--no-titles") == 0
    drawn = words(tmp_path / "panels.svg")
    assert {"(a)", "(b) Pinned: Sensor A offset = 2", "(c) Now: Sensor A offset = 14"} <= drawn
    rows = csv.DictReader((tmp_path / "panels.csv").read_text("utf-8-sig").splitlines())
    assert len({row["plot"] for row in rows}) == 4


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--compose mistakes", "2 to 12 plots"),
        ("--compose mistakes,no", 'no plot named "no"'),
        ("--compose a,b --columns 0", "1 to 3"),
        ("--own-axes", "need --compose"),
        ("--side-by-side", "needs --pin"),
        ("--pin adapt --animate events=1:2", "cannot be animated"),
    ],
)
def test_flags_that_make_no_figure_are_refused(tmp_path, capsys, flags, cause):
    assert export(tmp_path, QUICK, *flags.split()) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("mark", [Curve(X, X), Points(X, X), Bars(X, X, 1)], ids=type)
def test_series_that_differ_only_in_colour_are_restyled_for_print(mark):
    inks = Ink.TRAINING, Ink.INFERENCE, Ink.MUTED, Ink.ALARM
    plot = replace(line(), marks=[replace(mark, ink=ink, label=ink.value) for ink in inks])
    assert len(faults(plot)) == 6 and not faults(for_print([plot])[0])


def test_the_classes_keep_their_shapes_in_print():
    marks = [
        Points(X, X, ink=ink, label=ink.value, shape=shape, hollow=shape == "circle")
        for ink in (Ink.TRAINING, Ink.INFERENCE)
        for shape in ("circle", "triangle")
    ]
    (printed,) = for_print([replace(line(), marks=marks)])
    assert [mark.shape for mark in printed.marks] == [mark.shape for mark in marks]
    assert not faults(printed)


def test_the_print_rules_find_each_fault():
    marks = [Curve(X, X), Curve(X, X, label="True error")]
    assert len(faults(replace(line(), marks=marks, caption="The band is wide."))) == 3


def test_enlarged_text_stays_in_its_box_and_numbers_are_never_cut():
    marks = [
        Box((0, 100), (0, 100)),
        Text(5, 80, "Temperature", size=14, align="left"),
        Text(95, 80, "12", align="right"),
        Text(50, 50, "123,456,789"),
        Text(50, 20, "45%"),
    ]
    name, share = fitted(replace(diagram(), marks=marks), 0.3, 0.3).marks[1:]
    assert name.text.startswith("Temp") and name.text.endswith("…") and share.text == "45%"
    assert name.size * 0.3 == pytest.approx(7)


def test_the_papers_tables_are_printable():
    size = QUICK.adapt.experiments.model_copy(update={"trials": 4, "particles": 8})
    for plot in finish(tables(size, 0)).marked(3):
        assert_printable(plot)


def test_an_animation_is_titled_in_words(tmp_path, monkeypatch):
    titles, render = [], animation.render
    monkeypatch.setattr(
        animation, "render", lambda plot, *rest: titles.append(plot.title) or render(plot, *rest)
    )
    sweep = Animation("adapt.A.offset", -1, 3, 2, "mistakes")
    finish(animation.write_animation(QUICK, sweep, tmp_path / "a.gif"))
    assert titles == ["Sensor A offset: −1", "Sensor A offset: 3"]


def test_a_hidden_series_takes_its_band_and_a_typed_range_is_not_shared():
    band = Band(X, X, X + 1, label="a, 95% interval", legend=False)
    plot = replace(line(), marks=[band, *line().marks])
    chosen = {"plot": "line", "y": {"high": 50}, "series": [{"name": "a", "shown": False}]}
    own = adjusted(plot, PlotChoices.parse(chosen))
    assert own.marks == []
    shared = sharing_axes([own, line("other")], 2)
    assert [panel.y.range for panel, *_ in shared] == [(0, 0.5), (0, 1)]
