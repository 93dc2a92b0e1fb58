import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.settings import Number
from gui.widgets.numbers import number
from gui.widgets.slider import NumberSlider
from tests.gui.user import User

DECIMAL = Number("Slide", -6, 6, step=0.1, help="")
WHOLE = Number("Events", 0, 200_000, help="")


@pytest.mark.parametrize(
    ("declared", "start", "typed", "value"),
    [
        (DECIMAL, 3.0, "0,5", 0.5),
        (DECIMAL, 3.0, "-,5", -0.5),
        (DECIMAL, 3.0, "1,500", 1.5),
        (DECIMAL, 3.0, "70", 6),
        (DECIMAL, 3.0, "1,2,3", 3),
        (WHOLE, 30, "0,6", 1),
        (WHOLE, 30, "2.4", 2),
        (WHOLE, 30, "1,500", 1500),
        (WHOLE, 30, "1 500", 1500),
        (Number("Share", 0, 1, step=0.001, percent=True, help=""), 0.5, "2,5", 0.025),
    ],
)
def test_what_is_typed_beside_a_slider(application, qtbot, declared, start, typed, value):
    qtbot.addWidget(slider := NumberSlider(declared, start))
    slider.show()
    User(None).type(slider, typed)
    assert slider.value() == value


@given(st.floats(-1e9, 1e9).map(lambda value: round(value, 2)))
def test_either_mark_means_the_same(value):
    english = f"{value:,.2f}"
    german = english.translate(str.maketrans(",.", ".,"))
    assert number(english) == number(german) == number(f"{value:.2f}".replace(".", ",")) == value


@pytest.mark.parametrize(("typed", "cause"), [("1,234", "1.234 or 1234"), ("nan", "not a number")])
def test_what_is_in_doubt_is_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        number(typed)
