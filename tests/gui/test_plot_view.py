from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from core.figures.plot import Points
from gui.theme import theme
from gui.widgets.plot_card import PlotCard
from tests.gui.user import User, pause
from tests.sample_plots import CHART_INKS, chart, diagram


@pytest.fixture
def shown(application, qtbot):
    cards = []

    def show(plot):
        cards.append(card := PlotCard())
        qtbot.addWidget(card)
        card.resize(600, 400)
        card.set_plot(plot)
        card.show()
        pause(5)
        return card

    return show


@pytest.mark.parametrize("dark", [True, False])
def test_each_mark_is_drawn_where_it_belongs(shown, dark):
    view = shown(chart()).view
    theme.apply(dark)
    pause(5)
    picture = view.grab().toImage()
    for x, y, ink in CHART_INKS:
        assert picture.pixelColor(view.pixel_of(x, y).toPoint()).name() == theme.palette[ink], (
            x,
            y,
        )


def test_the_kept_picture_never_shows_an_old_mark(shown):
    def dot(x):
        return Points(np.array([x]), np.array([1.0]))

    card = shown(chart())
    frames = [chart(dot(1.0)), chart(dot(1.0), dot(2.0)), chart(dot(4.0), dot(2.0)), chart()]
    for frame in [*frames, replace(frames[0], marks=frames[0].marks[1:])]:
        card.set_plot(frame)
        drawn, fresh = (view.grab().toImage() for view in (card.view, shown(frame).view))
        assert drawn == fresh


def test_a_cloud_is_dragged_and_empty_space_pans(shown):
    card, moves = shown(chart()), []
    card.view.dragged.connect(lambda *move: moves.append(move))
    User(None).drag_plot(card, (3, 2), (7, 3))
    assert moves[-1] == ("cloud", pytest.approx(4, abs=0.1), pytest.approx(1, abs=0.1))
    assert card.view.data_frame().x == (0, 10)
    User(None).drag_plot(card, (1, 1), (3, 1))
    assert card.view.data_frame().x == pytest.approx((-2, 8), abs=0.1)


def test_zoom_outlasts_new_results_until_it_is_reset(shown):
    card = shown(chart())
    QTest.keyClick(card.view, Qt.Key.Key_Plus)
    card.set_plot(chart())
    assert card.view.data_frame().x == pytest.approx((1, 9))
    QTest.keyClick(card.view, Qt.Key.Key_0)
    assert card.view.data_frame().x == (0, 10)


def test_boxes_are_picked_by_mouse_or_keyboard(shown):
    card, picked = shown(diagram()), []
    card.view.picked.connect(picked.append)
    User(None).click_plot(card, 50, 50)
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Return):
        QTest.keyClick(card.view, key)
    assert picked == ["left", "right"]


@pytest.mark.parametrize(
    "at, reading",
    [
        ((8, 1), "&lt;b&gt;x&lt;/b&gt;\nζ: 8\n&lt;u&gt;y&lt;/u&gt;: 3"),
        ((0.5, 8), "7 to 9"),
        ((3, 2), "_under"),
    ],
)
def test_hovering_reads_values_as_plain_text(shown, at, reading):
    view = shown(chart()).view
    point = view.pixel_of(*at).toPoint()
    QApplication.sendEvent(view.viewport(), QHelpEvent(QEvent.Type.ToolTip, point, point))
    assert reading in QToolTip.text()


def test_an_enlarged_plot_stays_live(shown):
    card = shown(chart())
    card.enlarge()
    card.set_plot(newer := diagram())
    assert card.findChild(PlotCard).plot is newer
