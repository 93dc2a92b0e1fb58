import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.settings import Number
from gui.widgets.slider import NumberSlider
from tests.gui.user import LEFT, User

ZETA = Number("Slide", -6, 6, step=0.1, symbol="ζ", help="<b>Moves</b> points.")


@pytest.fixture
def shown(application, qtbot):
    def show(number, default):
        slider, edits = NumberSlider(number, default), []
        slider.edited.connect(edits.append)
        qtbot.addWidget(slider)
        slider.resize(400, 50)
        slider.show()
        return slider, edits

    return show


def test_dragging_reports_values_on_the_way(shown):
    slider, edits = shown(ZETA, 0.0)
    User(None).drag(slider, 4.0)
    assert edits == [1.0, 2.0, 3.0, 4.0]


def test_keys_step_and_a_double_click_resets(shown):
    slider, edits = shown(ZETA, 3.0)
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End):
        QTest.keyClick(slider.track, key)
    QTest.mouseDClick(slider.track, LEFT)
    assert edits[:3] == [3.1, -6, 6] and slider.value() == 3.0


def test_a_typed_percentage_is_stored_as_a_fraction(shown):
    slider, edits = shown(Number("Share", 0, 1, step=0.01, percent=True, help=""), 0.5)
    User(None).type(slider, 7)
    assert edits == [0.07]


def test_every_key_press_moves_a_logarithmic_whole_number(shown):
    slider, edits = shown(Number("Batch", 5, 500, log=True, help=""), 5)
    for _ in range(slider.track.maximum()):
        QTest.keyClick(slider.track, Qt.Key.Key_Right)
    assert edits[:3] == [6, 7, 8] and edits[-1] == 500
    assert edits == sorted(set(edits)) and all(type(edit) is int for edit in edits)


def test_setting_a_value_is_no_edit_and_help_is_not_markup(shown):
    slider, edits = shown(ZETA, 0.0)
    slider.set_value(1.5)
    assert (slider.box.value(), edits) == (1.5, [])
    assert "&lt;b&gt;Moves" in slider.track.toolTip()
