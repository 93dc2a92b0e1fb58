import numpy as np
import pandas as pd
import pytest

from core.data.reading.source import read_table
from core.data.settings import DataSettings, Source, own_tables
from core.progress import finish

QUICK = {
    "classifier.steps": 150,
    "classifier.hidden": 16,
    "classifier.tune": False,
    "rivals.count": 200,
}


@pytest.fixture
def frame():
    """A table whose label follows a curve, which no model can follow beyond its data."""

    def frame(rows=400, seed=0, shift=0.0):
        rng = np.random.default_rng(seed)
        x, offset = rng.normal(shift, 1, rows), rng.normal(size=rows)
        return pd.DataFrame(
            {
                "x": x.round(3),
                "height": (np.sin(x) + offset).round(3),
                "site": rng.choice(["a", "b"], rows),
                "sick": np.where(offset > 0, "yes", "no"),
            }
        )

    return frame


@pytest.fixture
def saved(tmp_path_factory):
    def saved(table, name="table.csv"):
        table.to_csv(path := tmp_path_factory.mktemp("tables") / name, index=False)
        return str(path)

    return saved


@pytest.fixture
def on(saved):
    """Settings for one or two data frames, with a small model."""

    def on(*tables, **changes):
        paths = map(saved, tables, ("old.csv", "new.csv"))
        dotted = {name.replace("__", "."): value for name, value in changes.items()}
        settings = DataSettings().with_inputs(own_tables(*paths))
        return settings.changed({**QUICK, "label.column": "sick", **dotted})

    return on


@pytest.fixture
def read(tmp_path_factory):
    def read(content, name="table.csv", spelling=None, **source):
        path = tmp_path_factory.mktemp("read") / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return finish(read_table(Source(path=str(path), **source), spelling))

    return read
