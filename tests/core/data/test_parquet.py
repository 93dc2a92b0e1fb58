"""Parquet's rarer types, and small files that unpack to gigabytes."""

import io
import json
from decimal import Decimal
from uuid import UUID

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from core.data.reading.formats.arrow_text import as_text
from core.errors import InputError

ID = UUID(int=2**127 + 1)


def written(cells, field=None, **options):
    schema = pa.schema([field or ("v", cells.type), ("n", pa.int8())])
    table = pa.table([cells, np.ones(len(cells), np.int8)], schema=schema)
    parquet.write_table(table, content := io.BytesIO(), **options)
    return content.getvalue()


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_durations_are_seconds_in_any_unit(read, unit):
    seconds = [0, 90, -30, 40_000, 10**9 + 1]
    cells = pa.array([*seconds, None], pa.duration("s")).cast(pa.duration(unit))
    column = read(written(cells), "t.parquet").column("v").checked()
    np.testing.assert_array_equal(column.values, [*seconds, np.nan])


def test_durations_keep_their_fractions_and_are_no_dates(read):
    frame = pd.DataFrame({"wait_time": pd.to_timedelta([30_000_500, 40_000_001], "ms")})
    (column,) = read(frame.to_parquet(), "t.parquet").columns
    assert (column.kind, column.values.tolist()) == ("numeric", [30_000.5, 40_000.001])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (pa.array([ID.bytes, None], pa.uuid()), [str(ID), ""]),
        (pa.array([b"caf\xc3\xa9", b"\xff\x00", b"", None]), ["café", "\\xff00", "", ""]),
        (pa.array([b"\xff\x01", b"ab"], pa.binary(2)), ["\\xff01", "ab"]),
        (pa.array([Decimal("1.50"), Decimal(0)], pa.decimal128(20, 10)), ["1.5", "0"]),
        (pa.array([b"\xff", b"a", None]).dictionary_encode(), ["\\xff", "a", ""]),
        (pa.array(np.array([1.5, 2], np.float16)), ["1.5", "2"]),
        (pa.array(["[1]", None], pa.json_()), ["[1]", ""]),
        (pa.array(["a", None], pa.large_string()), ["a", ""]),
        (pa.array(["a", None], pa.string_view()), ["a", ""]),
        (pa.nulls(2), ["", ""]),
    ],
    ids=lambda value: str(getattr(value, "type", "")),
)
def test_types(read, cells, expected):
    column = read(written(cells), "t.parquet").column("v").checked()
    assert list(map(column.spell, column.values)) == expected


def test_periods_are_their_first_day_and_intervals_are_categories(read):
    months = pd.PeriodIndex(["2024-01", None, "2024-03"], freq="M")
    frame = pd.DataFrame({"month": months, "band": pd.interval_range(0, 150, 3)})
    table = read(frame.to_parquet(), "t.parquet")
    month = table.column("month")
    assert (month.kind, *map(month.spell, month.values)) == ("time", "2024-01-01", "", "2024-03-01")
    assert table.texts(table.column("band")) == ["(0, 50]", "(50, 100]", "(100, 150]"]


def test_periods_are_known_before_pandas_has_registered_them():
    details = {"name": "pandas.period", "metadata": json.dumps({"freq": "Y-DEC"})}
    field = pa.field(
        "v", pa.int64(), metadata={f"ARROW:extension:{k}": v for k, v in details.items()}
    )
    assert as_text(pa.array([54]), field)[0].as_py().startswith("2024-01-01")


@pytest.mark.parametrize("cells", [[[1, 2], [3]], [{"a": "x"}, {"a": "y"}]])
def test_lists_and_records_spoil_only_their_column(read, cells):
    table = read(written(pa.array(cells)), "t.parquet")
    assert table.column("n").checked().values.tolist() == [1, 1]
    with pytest.raises(InputError, match=r"“v”.*a list or a record"):
        table.column("v").checked()


def repeated(text, count):
    return pa.DictionaryArray.from_arrays(np.zeros(count, np.int32), pa.array([text]))


@pytest.mark.parametrize("store_schema", [True, False])
def test_a_repeated_long_string_is_refused_without_unpacking_it(read, store_schema):
    content = written(repeated("x" * 100_000, 200_000), store_schema=store_schema)
    before = pa.default_memory_pool().total_bytes_allocated()
    with pytest.raises(InputError, match=r"unpacks to at least .* limit is 1,000 MB"):
        read(content, "t.parquet")
    assert len(content) < 200_000
    assert pa.default_memory_pool().total_bytes_allocated() - before < 50_000_000


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (pa.string(), {"use_dictionary": False, "compression": "zstd"}),
        (pa.string(), {"use_dictionary": False, "column_encoding": {"v": "DELTA_BYTE_ARRAY"}}),
        (pa.binary(10_000), {}),
        (pa.json_(), {}),
    ],
)
def test_other_ways_to_pack_much_into_little(read, monkeypatch, kind, options):
    content = written(pa.array([b"1" * 10_000] * 500, kind), **options)
    assert len(content) < 50_000
    monkeypatch.setattr("core.data.reading.formats.grid.MAX_UNPACKED_BYTES", 2_000_000)
    with pytest.raises(InputError, match="limit is 2 MB"):
        read(content, "t.parquet")
