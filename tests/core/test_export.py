import csv
import io
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties, findfont
from PIL import Image

from core.errors import InputError
from core.figures.data_table import data_table
from core.figures.export import export_plots, file_content
from core.figures.figure import house_style, lay_out
from core.figures.fonts import Fonts
from core.figures.options import SIZES, ExportOptions
from core.figures.palette import FONT_FAMILY, FONT_FILES, LIGHT
from core.figures.plot import Axis, Curve, Plot
from core.progress import finish
from core.scenario import Scenario, open_scenario
from tests.sample_plots import AWKWARD, CHART_INKS, chart, diagram
from tests.strategies import damaged


def content(plot, kind, scenario=None, **options):
    return file_content(plot, kind, ExportOptions(**options), scenario)


def test_each_mark_is_drawn_where_it_belongs():
    # Series in a legend may be hatched, which would change single pixels.
    plain = replace(chart(), marks=[replace(mark, legend=False) for mark in chart().marks])
    with house_style(Fonts()):
        figure = lay_out(plain, SIZES["page"], titles=True)
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1]
    for x, y, ink in CHART_INKS:
        column, row = figure.axes[0].transData.transform((x, y)).astype(int)
        assert to_hex(pixels[row, column] / 255) == LIGHT[ink], (x, y)


def test_text_stays_text_in_svg():
    texts = {node.text for node in ElementTree.fromstring(content(chart(), "svg")).iter()}
    assert {*AWKWARD, "A <i>title</i>", "<u>y</u>", "ζ", "here"} <= texts


def test_pdf_embeds_real_fonts():
    pdf = content(chart(), "pdf")
    assert b"/CIDFontType2" in pdf and b"/Type3" not in pdf


@pytest.mark.parametrize("size, width", [("column", 2040), ("page", 2100), ("slide", 1920)])
def test_presets_have_their_printed_width(size, width):
    picture = Image.open(io.BytesIO(content(diagram(), "png", size=size)))
    assert picture.width == width
    assert picture.info["dpi"][0] == pytest.approx(SIZES[size].dpi, abs=0.1)


def test_csv_holds_the_numbers_and_no_formula():
    header, *rows = csv.reader(io.StringIO(content(chart(), "csv").decode("utf-8-sig")))
    assert header == ["series", "ζ", "<u>y</u>", "part", "low", "high", "value"]
    assert ["'=1+1", "2.0", "", "", "7.0", "9.0", ""] in rows
    assert ["image", "9.0", "7.0", "", "", "", "1.0"] in rows
    curve = [row[1:4] for row in rows if row[0] == "$a_$"]
    assert curve == [
        ["1.0", "5.0", "0"],
        ["2.0", "5.0", "0"],
        ["3.0", "5.0", "1"],
        ["4.0", "5.0", "1"],
    ]


def test_csv_undoes_a_log_scale():
    curve = Curve(np.array([1.0, 2.0]), np.array([0.5, 0.25]))
    plot = Plot("p", "", Axis("m", (0, 2), log=True), Axis("rate", (0, 1)), [curve])
    assert [row[1:] for row in data_table(plot).rows] == [[10, 0.5], [100, 0.25]]


def test_figures_carry_their_own_pages_scenario(tmp_path):
    scenario = Scenario().changed({"detect.shift.gap": 1.5, "adapt.events": 77})
    written = finish(export_plots([diagram()], tmp_path / "new", ExportOptions(), scenario))
    assert [path.name for path in written] == [
        f"a-b-c.{kind}" for kind in ("png", "svg", "pdf", "csv")
    ]
    assert open_scenario(written[0]) == Scenario().changed({"detect.shift.gap": 1.5})
    assert all(b"shift-lab-scenario" in path.read_bytes() for path in written[:3])


def test_a_picture_without_a_scenario_says_so(tmp_path):
    (tmp_path / "plain.png").write_bytes(content(diagram(), "png"))
    with pytest.raises(InputError, match="carries no scenario"):
        open_scenario(tmp_path / "plain.png")


@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e6), st.integers(0, 20))
def test_ticks_are_few_even_and_in_view(low, span, most):
    ticks = [at for at, _ in Axis("", (low, low + span)).marked((low, low + span), most)]
    assert 0 < len(ticks) <= max(most, 3) + 1
    assert low - 1e-6 * span <= ticks[0] and ticks[-1] <= low + span * (1 + 1e-6)
    assert np.allclose(np.diff(ticks, 2), 0, atol=1e-6 * span)


PICTURE = content(diagram(), "png", Scenario(page="adapt"), size="column")


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(damaged(PICTURE[:6000]))
def test_a_damaged_picture_gives_a_message_or_its_own_scenario(tmp_path, start):
    (tmp_path / "figure.png").write_bytes(start + PICTURE[6000:])
    with suppress(InputError):
        assert open_scenario(tmp_path / "figure.png") == Scenario(page="adapt")


@pytest.mark.parametrize("weight", [400, 600])
def test_figures_use_the_shipped_font_and_not_an_installed_copy(weight):
    assert Path(findfont(FontProperties(family=[FONT_FAMILY], weight=weight))) in FONT_FILES
