import io

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from PIL import Image

from core.cli import run_command
from core.figures.figure import render
from core.figures.fonts import font_warnings
from core.figures.options import SIZES
from core.figures.plot import Axis, Plot
from core.scenario import FORMAT

NAME = "北京 とう 서울"
PLOT = Plot("cities", "Cities", Axis(NAME, (0, 1)), Axis("", (0, 1)), [])


@pytest.fixture
def installed(monkeypatch):
    """The system's font files, at first none."""
    files = []
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: files)
    monkeypatch.setattr(font_manager.fontManager, "ttflist", list(font_manager.fontManager.ttflist))
    return files


def block_font(path, letters):
    """A font in which each letter is a solid square."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in ((0, 900), (900, 900), (900, 0)):
        pen.lineTo(corner)
    pen.closePath()
    names, glyph, font = (
        [".notdef", *(f"u{ord(c):X}" for c in letters)],
        pen.glyph(),
        FontBuilder(1000),
    )
    font.setupGlyphOrder(names)
    font.setupCharacterMap(dict(zip(map(ord, letters), names[1:], strict=True)))
    font.setupGlyf(dict.fromkeys(names, glyph))
    font.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    font.setupHorizontalHeader(ascent=900, descent=-100)
    font.setupNameTable({"familyName": path.stem, "styleName": "Regular", "psName": path.stem})
    font.setupOS2()
    font.setupPost()
    font.save(path)
    return str(path)


def ink(plot):
    picture = Image.open(io.BytesIO(render(plot, "png", SIZES["page"]))).convert("L")
    return (np.asarray(picture) < 100).sum()


def test_letters_come_from_the_systems_fonts_even_those_installed_since(installed, tmp_path):
    (step,) = font_warnings([PLOT])
    assert "北" in step.warning and "Noto Sans CJK" in step.warning
    boxes = ink(PLOT)
    installed.append(block_font(tmp_path / "Japanese.ttf", "北京とう"))
    (step,) = font_warnings([PLOT])
    assert "서" in step.warning and "北" not in step.warning
    installed.append(block_font(tmp_path / "Korean.ttf", "서울"))
    assert list(font_warnings([PLOT])) == []
    assert ink(PLOT) > boxes + 2000
    pdf, svg = (render(PLOT, kind, SIZES["page"]) for kind in ("pdf", "svg"))
    assert b"Japanese" in pdf and b"Korean" in pdf and b"LastResort" not in pdf
    assert NAME in svg.decode() and "Korean" in svg.decode()


def test_the_command_says_which_font_is_missing(installed, tmp_path, capsys):
    network = {"name": "n", "target": "北京", "nodes": [{"kind": "discrete", "name": "北京"}]}
    network["nodes"][0] |= {"states": ["a", "b"], "table": [[0.5, 0.5]]}
    scenario = {"page": "adapt", "adapt": {"network": network, "timeline": [], "events": 1}}
    (file := tmp_path / "s.json").write_bytes(FORMAT.dump(scenario))
    assert run_command(["export", str(file), "--out", str(tmp_path), "--format", "png"]) == 0
    assert capsys.readouterr().err.count("Install Noto Sans CJK") == 1
