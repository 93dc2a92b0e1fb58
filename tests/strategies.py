"""Random valid settings, drawn from their declarations."""

from hypothesis import strategies as st

from core.scenario import Scenario
from core.settings import Choice, Group, Number, Settings


def declared(settings, prefix=""):
    """(path, control, default) of every control, at any depth."""
    controls = dict(settings.controls())
    for name, value in settings:
        if isinstance(value, Settings) and list(value.controls()):
            yield from declared(value, f"{prefix}{name}.")
        elif name in controls and not isinstance(controls[name], Group):
            yield f"{prefix}{name}", controls[name], value


def values(control, default):
    if isinstance(control, Number):
        kind = st.integers if isinstance(default, int) else st.floats
        return kind(control.low, control.high)
    if isinstance(control, Choice):
        one = st.sampled_from(list(control.options))
        return one if isinstance(default, str) else st.lists(one, unique=True)
    return st.booleans()


# Users' tables have one way of finding rivals, and their page has no control for it.
CONTROLS = [
    (path, Scenario().control(path), default)
    for path, _, default in declared(Scenario())
    if path != "data.rivals.method"
]
scenarios = st.fixed_dictionaries(
    {}, optional={path: values(control, default) for path, control, default in CONTROLS}
).map(Scenario().changed)


@st.composite
def damaged(draw, content):
    """`content` cut short, or with a stretch replaced by other bytes."""
    start = draw(st.integers(0, len(content) - 1))
    if draw(st.booleans()):
        return content[:start]
    filler = draw(
        st.binary(max_size=6) | st.sampled_from([b"null", b"[]", b"{}", b'"', b"1e999", b"-1"])
    )
    return content[:start] + filler + content[start + draw(st.integers(0, 8)) :]
