"""Whatever a small table holds and however it is split, there is an answer or a sentence."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.commands.check_report import as_json
from core.errors import InputError
from core.figures.data.page import screen
from core.figures.data_table import data_table
from core.progress import finish

KINDS = [
    ["0", "1"],
    ["a", "b", "C", "c", ""],
    ["7"],
    ["7", ""],
    [""],
    ["1e308", "-1e308", "0", "1e-320"],
    ["2024-01-31", "1900-01-01", "2999-12-31 23:59", ""],
    ["10:15", "23:59"],
    ["5%", "7%", "n/a"],
    [*["x"] * 40, "y"],
    [*["1"] * 40, "1e30"],
    [f"{value:.3f}" for value in np.linspace(-1, 1, 200)],
    [f"word {number}" for number in range(200)],
]


@st.composite
def tables(draw):
    rows, rng = draw(st.sampled_from([60, 60, 60, 45, 5, 1])), np.random.default_rng(0)
    columns = {name: draw(st.sampled_from(KINDS)) for name in ("u", "v")}
    columns["sick"] = draw(st.sampled_from([KINDS[0]] * len(KINDS) + KINDS))
    return pd.DataFrame({name: rng.choice(cells, rows) for name, cells in columns.items()})


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(tables(), min_size=1, max_size=2),
    st.sampled_from(["rows", "rows", "group", "threshold"]),
)
def test_any_table_gives_finite_findings_or_a_sentence(on, frames, by):
    asked = on(*frames, classifier__steps=10, rivals__count=10, split__by=by, split__column="u")
    try:
        shown = finish(screen(asked, reveal=True))
    except InputError as error:
        assert str(error).endswith((".", "?"))
        return
    json.dumps(as_json(shown.found, asked), allow_nan=False)
    for plot in (shown.picture, *shown.evidence):
        assert np.isfinite([plot.x.range, plot.y.range]).all() and data_table(plot).rows


def test_one_row_cannot_be_split(on, frame):
    with pytest.raises(InputError, match="only one row"):
        finish(screen(on(frame(1)), reveal=True))
