"""The row labels of a data frame are no feature, however they were saved."""

import numpy as np
import pandas as pd
import pytest

from core.data.pairs import load_pair
from core.data.settings import own_tables
from core.progress import finish

INDEXES = {
    "repeating": lambda t: t.set_axis(np.arange(60) % 20),
    "words": lambda t: t.set_axis(list("abc") * 20),
    "levels": lambda t: t.set_axis(pd.MultiIndex.from_product([list("ab"), range(6), range(5)])),
    "read back": lambda t: t.assign(**{"Unnamed: 0": np.arange(60) % 7 / 2}),
    "reset": lambda t: t.set_axis(np.arange(60) % 20).reset_index(),
}
WRITERS = {"csv": "to_csv", "xlsx": "to_excel", "parquet": "to_parquet"}


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("index", INDEXES)
def test_an_index_is_left_out_and_the_other_table_may_lack_it(
    frame, saved, tmp_path, index, suffix
):
    getattr(INDEXES[index](frame(60)), WRITERS[suffix])(path := str(tmp_path / f"t.{suffix}"))
    for paths in ((path, saved(frame(60))), (saved(frame(60)), path)):
        inputs = own_tables(*paths)
        named = inputs.changed({"label.column": "sick"}) if index == "read back" else inputs
        pair = finish(load_pair(named))
        assert (pair.features, len(pair.reference)) == (("height", "site", "x"), 60)
        assert set(pair.left_out.values()) == {"the label", "a row index"}


def test_an_index_above_numbered_columns(read):
    table = read(",0,1\n0,1.5,2\n0,2.5,3\n")
    assert [(c.name, c.is_index) for c in table.columns] == [
        ("column 1", True),
        ("0", False),
        ("1", False),
    ]


def test_what_only_looks_like_an_index_or_is_asked_for_is_used(on, frame, read):
    table = frame(60).assign(index=np.arange(60) * 7 % 11, **{"Unnamed: 0": np.arange(60) % 3})
    pair = finish(load_pair(on(table, spelling__kinds=(("Unnamed: 0", "numeric"),)).inputs()))
    assert {"index", "Unnamed: 0"} < set(pair.features)
    assert not any(column.is_index for column in read("7,5\n3,4\n").columns)
