"""Workbooks, Parquet and monitors: exact when sound, and a sentence when damaged."""

import io
import zipfile
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.data.findings import answer, deployed
from core.data.judge_arrays import judge_to_arrays
from core.data.monitor_arrays import to_arrays
from core.data.reading.source import read_table
from core.data.saved import load_monitor
from core.data.settings import DataSettings, Source
from core.errors import InputError
from core.figures.data.outputs import write_monitor
from core.progress import finish
from tests.strategies import damaged

reusing = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
WRITERS = {".xlsx": pd.DataFrame.to_excel, ".parquet": pd.DataFrame.to_parquet}
SMALL = pd.DataFrame({"dose": [1.5, None, 3], "site": list("aba"), "day": pd.Timestamp(2024, 1, 2)})


@pytest.fixture
def file(tmp_path_factory):
    def file(content, suffix):
        (path := tmp_path_factory.mktemp("file") / f"mine{suffix}").write_bytes(content)
        return str(path)

    return file


def written(table, suffix):
    WRITERS[suffix](table, content := io.BytesIO(), index=False)
    return content.getvalue()


def members_of(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


@st.composite
def damaged_inside(draw, archive):
    """One member is damaged and the checksums are right, so the damage reaches the parser."""
    members = members_of(archive)
    name = draw(st.sampled_from(list(members)))
    return zipped(members | {name: draw(damaged(members[name][:1500])) + members[name][1500:]})


# Without the time of writing, so that every run damages the same bytes.
UNDATED = members_of(written(SMALL, ".xlsx")) | {"docProps/core.xml": b"<coreProperties/>"}
WHOLE = {".xlsx": zipped(UNDATED), ".parquet": written(SMALL, ".parquet")}

# A workbook keeps 15 digits.
numbers = st.floats(-1e100, 1e100).map(lambda value: float(f"{value:.15g}"))
words = st.text("ab,;\"' é=<&漢\n", max_size=5).map(lambda text: f"w{text}w")


@pytest.mark.parametrize("suffix", WRITERS)
@reusing
@given(rows=st.lists(st.tuples(numbers, words), min_size=3, max_size=8))
def test_what_pandas_writes_is_read_exactly(file, suffix, rows):
    frame = pd.DataFrame(rows, columns=["x", "word"])
    table = finish(read_table(Source(path=file(written(frame, suffix), suffix))))
    np.testing.assert_array_equal(table.column("x").values, frame.x)
    assert table.texts(table.column("word")) == list(frame.word)


@pytest.mark.parametrize(
    ("suffix", "damage"), [(".xlsx", damaged), (".xlsx", damaged_inside), (".parquet", damaged)]
)
@settings(reusing, max_examples=100)
@given(data=st.data())
def test_a_damaged_table_gives_a_table_or_a_sentence(file, suffix, damage, data):
    path = file(data.draw(damage(WHOLE[suffix])), suffix)
    try:
        table = finish(read_table(Source(path=path)))
    except InputError as error:
        assert f"mine{suffix}" in str(error)
    else:
        assert all(len(column.values) == len(table) > 0 for column in table.columns)


def test_parquet_that_lacks_the_rows_it_declares_gets_a_sentence(file):
    # In the footer, the file's count of rows (3, as 0x06) stands before its list of row groups.
    content = WHOLE[".parquet"].replace(b"\x16\x06\x19\x1c", b"\x16\x08\x19\x1c")
    with pytest.raises(InputError, match="the 4 rows it declares"):
        finish(read_table(Source(path=file(content, ".parquet"))))


def test_a_workbook_of_hidden_sheets_gets_a_sentence(file):
    members = members_of(WHOLE[".xlsx"])
    members["xl/workbook.xml"] = members["xl/workbook.xml"].replace(b'te="visible', b'te="hidden')
    with pytest.raises(InputError, match="no sheet that is not hidden"):
        finish(read_table(Source(path=file(zipped(members), ".xlsx"))))


@settings(reusing, max_examples=6)
@given(name=words, hidden=st.integers(2, 20), rivals=st.integers(10, 50), seed=st.integers(0, 99))
def test_a_monitor_comes_back_exactly(on, frame, tmp_path_factory, name, hidden, rivals, seed):
    table = frame(80).rename(columns={"site": name})
    changes = {"classifier.hidden": hidden, "rivals.count": rivals, "seed": seed}
    own = finish(deployed(chosen := on(table).changed(changes)))
    path = finish(write_monitor(chosen, tmp_path_factory.mktemp("saved") / "mine.monitor"))
    back = finish(load_monitor(str(path)))
    loaded, deployment = back.deployment, own.deployment
    assert back.about == own.about
    assert list(back.sketches.values()) == finish(own.sketched())
    np.testing.assert_equal(judge_to_arrays(back.judge), judge_to_arrays(own.judge))
    np.testing.assert_equal(to_arrays(loaded.fixed), to_arrays(deployment.fixed))
    np.testing.assert_array_equal(loaded.fixed.pool, deployment.fixed.pool)


@pytest.fixture
def monitor(on, frame, tmp_path):
    settings = on(frame(80), frame(10, 1), rivals__count=10, classifier__hidden=2)
    finish(write_monitor(settings, tmp_path / "whole.monitor"))
    return (tmp_path / "whole.monitor").read_bytes(), settings.current


@settings(reusing, max_examples=100)
@given(data=st.data())
def test_a_damaged_monitor_gives_a_verdict_or_a_sentence(file, monitor, data):
    whole, current = monitor
    path = file(data.draw(damaged(whole) | damaged_inside(whole)), ".monitor")
    with suppress(InputError):
        found = finish(answer(DataSettings(monitor=path, current=current)))
        assert 0 < found.verdicts["dpddm"].p_value <= 1
