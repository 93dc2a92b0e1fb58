import csv
import io
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.data.reading import formats
from core.data.reading.formats import grid
from core.data.reading.source import read_table
from core.data.settings import Source, Spelling
from core.errors import InputError
from core.progress import finish

CLEAN = "site,dose,count\nNorth,1.5,3\nSouth,-2.25,1200\nNorth,,7\nZürich,0.5,8\n"
VALUES = {
    "site": ["North", "South", "North", "Zürich"],
    "dose": ["1.5", "-2.25", "", "0.5"],
    "count": ["3", "1200", "7", "8"],
}
SEMICOLONS = CLEAN.replace(",", ";")
HEADER, BODY = CLEAN.split("\n", 1)


def values(table):
    return {c.name: [c.checked().spell(value) for value in c.values] for c in table.columns}


SAME_TABLE = {
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "pipes": CLEAN.replace(",", "|"),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "thousands points": SEMICOLONS.replace(".", ",").replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "aligned": "site   dose  count\nNorth  1.5 3\n South -2.25 1200\nNorth ? 7 \nZürich .5  8\n",
    "spaces and quotes": CLEAN.replace(",", ", ").replace(" 1200", ' "1,200"'),
    "title": "Doses by site\n\n" + CLEAN,
    "padded title": "Doses by site,,\n,,\n" + CLEAN,
    "export details": "Exported,2024-01-05\nBy,Ann\n\n" + CLEAN,
    "separator line": "sep=;\n" + SEMICOLONS,
    "group names": ",measured,\n" + CLEAN,
    "units": f"{HEADER}\n,mg,n\n{BODY}",
    "totals": CLEAN + "Total,-0.25,1218\n",
    "averages": CLEAN + "Average,-0.08,304.5\n",
    "comment": CLEAN.replace("South", "# second day\nSouth"),
    "end-of-file mark": CLEAN + "\x1a",
    "footnote": CLEAN + "\nSource: our own records\n",
    "empty rows": CLEAN.replace("\nSouth", "\n\n  \n,,\nSouth") + ",,\n\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "joined files": CLEAN.replace("North,,", HEADER + "\nNorth,,"),
    "missing words": CLEAN.replace(",,", ",#N/A,"),
    "typographic minus": CLEAN.replace("-", "−"),
    "accounting": CLEAN.replace("-2.25", "($2.25)"),
    "unit in cells": CLEAN.replace("5,", "5 mg,"),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_a_table_means_the_same_however_it_was_saved(read, form):
    assert values(read(SAME_TABLE[form])) == VALUES


def test_two_numeric_columns_with_decimal_commas(read):
    assert values(read("x;y\n1,5;2,7\n")) == {"x": ["1.5"], "y": ["2.7"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A\n1,5\n2,5\n", {"A": ["1.5", "2.5"]}),
        ("A\nvery low\nhigh\n", {"A": ["very low", "high"]}),
        ("A,B\nyes,\n", {"A": ["yes"], "B": [""]}),
        ("A,B\nlow,no\nvery low,\n", {"A": ["low", "very low"], "B": ["no", ""]}),
        ("film,n\nUp,1\nTotal Recall,2\n", {"film": ["Up", "Total Recall"], "n": ["1", "2"]}),
        ("7,?\n3,4\n", {"column 1": ["7", "3"], "column 2": ["", "4"]}),
        ("0,1,2\n5,3,4\n", {"0": ["5"], "1": ["3"], "2": ["4"]}),
        ("test,n\n+,45322\n-,45323\n", {"test": ["+", "-"], "n": ["45322", "45323"]}),
        ("a,a\n1,2\n", {"a": ["1"], "a (2)": ["2"]}),
        (
            '"v"\t"w"\n"r"\t1\t2\n"s"\t3\t4\n',
            {"column 1": ["r", "s"], "v": ["1", "3"], "w": ["2", "4"]},
        ),
        (
            "v,w\n1,2\nx y,3\n5,6\nz z,7\n",
            {"v": ["1", "x y", "5", "z z"], "w": ["2", "3", "6", "7"]},
        ),
    ],
)
def test_small_and_odd_shapes(read, text, expected):
    assert values(read(text)) == expected


def test_rows_keep_the_numbers_they_have_in_the_file(read):
    table = read("Title\n\na,b\n1,2\n\n \n3,4\n")
    assert (table.header_row, table.rows.tolist()) == (3, [4, 7])
    assert "row 1" in table.notes[0]


def test_spellings_of_a_category_are_one_but_the_text_is_kept(read):
    table = read("site,n\nNorth,1\nnorth ,2\nNorth,3\nNone,4\nNA,5\n")
    assert values(table)["site"] == ["North", "North", "North", "None", ""]
    assert table.texts(table.column("SITE")) == ["North", "north", "North", "None", "NA"]


def test_overrides(read):
    text = "1,2\n-200,5\n-200.0,6\n4,7\n"
    asked = Spelling(missing=("-200",), kinds=(("2", "categorical"),))
    table = read(text, spelling=asked, header_row=1)
    assert values(table)["1"] == ["", "", "4"]
    assert table.column("2").levels == ("5", "6", "7")
    assert len(read(CLEAN, header_row=0)) == 5
    one_column = read("a,b\n0,0\n1,1\n", spelling=Spelling(missing=("A=0",)))
    assert values(one_column) == {"a": ["", "1"], "b": ["0", "1"]}


@pytest.mark.parametrize(
    "dates",
    [
        ("2024-01-31", "2024-02-01"),
        ("31/01/2024", "01/02/2024"),
        ("1/31/2024", "2/1/2024"),
        ("31.01.2024", "01.02.2024"),
        ("2024/01/31", "2024/02/01"),
        ("31 Jan 2024", "1 Feb 2024"),
        ("31/01/24", "01/02/24"),
        ("20240131", "20240201"),
        ("45322", "45323"),
        ("1706659200", "1706745600"),
        ("1706659200000", "1706745600000"),
        ("2024-01-31T00:00:00+01:00", "2024-02-01T00:00:00Z"),
    ],
)
def test_dates(read, dates):
    table = read(f"day,n\n{dates[0]},1\n{dates[1]},2\n")
    assert values(table)["day"] == ["2024-01-31", "2024-02-01"]


@pytest.mark.parametrize(
    ("cell", "cause", "fix", "value"),
    [
        ("01/02/2024", "day or its month", Spelling(dates="day"), "2024-02-01"),
        ("1.234", "decimals or thousands", Spelling(decimal="comma"), "1234"),
        ("1,234", "decimals or thousands", Spelling(decimal="comma"), "1.234"),
    ],
)
def test_an_ambiguous_cell_is_named_until_the_user_chooses(read, cell, cause, fix, value):
    text = f"v;n\n{cell};1\n"
    with pytest.raises(InputError, match=f"Row 2 .*{cell}.*{cause}"):
        values(read(text))
    assert values(read(text, spelling=fix))["v"] == [value]


def test_times_of_day_and_far_dates(read):
    table = read("clock,day\n18.00.00,0001-01-01\n19.10.00,9999-12-31\n")
    assert values(table) == {"clock": ["18:00:00", "19:10:00"], "day": ["0001-01-01", "9999-12-31"]}


@pytest.mark.parametrize(
    ("odd", "usual", "cause"),
    [("0.1", "{}%", "beside values in %"), ("€3", "${}", "one unit"), ("<0.5", "{}.5", "among")],
)
def test_numbers_of_two_kinds_in_one_column_are_named(read, odd, usual, cause):
    rows = (f"{usual.format(n) if n % 4 else odd},1\n" for n in range(1, 30))
    with pytest.raises(InputError, match=f"Row 5 .*{odd}.*{cause}"):
        values(read("v,n\n" + "".join(rows)))


@pytest.mark.parametrize(("last", "rows"), [("66,24", 12), ("66,25", 13)])
def test_sums_without_a_label_are_no_data(read, last, rows):
    assert len(read("v,n\n" + "".join(f"{n},2\n" for n in range(12)) + last)) == rows


def test_a_word_among_numbers_is_named_and_spoils_only_its_column(read):
    table = read(CLEAN.replace("1200", "about 1200"))
    table.column("dose").checked()
    with pytest.raises(InputError, match=r"Row 3 .*about 1200.*count"):
        table.column("count").checked()


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "t.csv", "is empty"),
        ("\n \n", "t.csv", "is empty"),
        ("a,b\n", "t.csv", "no rows"),
        (bytes(range(256)) * 9, "t.csv", "binary"),
        (CLEAN + "West,1,2,3\n" + BODY, "t.csv", "Row 6 .* 4 cells"),
        (CLEAN + "West,1\n", "t.csv", "Row 6 .* 2 cells"),
        ('n,note\n1,a\n2,"b\n3,c\n4,d\n', "t.csv", "never closed"),
        ("no workbook", "t.xlsx", r"^t.xlsx cannot be read: it is damaged.* not a workbook\.$"),
        ("no Parquet", "t.parquet", r"^t.parquet cannot be read.* not a Parquet file\.$"),
    ],
)
def test_what_is_no_table_is_refused_with_the_cause(read, content, name, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


@pytest.mark.parametrize("limit", ["MAX_CELLS", "MAX_COLUMNS", "MAX_BYTES"])
def test_size_limits(read, monkeypatch, limit):
    monkeypatch.setattr(formats if "BYTES" in limit else grid, limit, 2)
    with pytest.raises(InputError, match="limit"):
        read(CLEAN)


def test_workbook(read):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Data")
    rows = [
        ["Doses"],
        [],
        ["day", "dose"],
        [datetime(2024, 2, 1), 1.234],
        [datetime(2024, 2, 2), 2],
    ]
    for number, row in enumerate(rows, 2):
        for place, cell in enumerate(row, 2):
            sheet.cell(number, place, cell)
    book.save(file := io.BytesIO())
    table = read(file.getvalue(), "t.XLSX")
    assert values(table) == {"day": ["2024-02-01", "2024-02-02"], "dose": ["1.234", "2"]}
    assert (table.rows.tolist(), table.sheets) == ([5, 6], ("Sheet", "Data"))
    with pytest.raises(InputError, match="no sheet “Other”"):
        read(file.getvalue(), "t.xlsx", sheet="Other")


def test_parquet(read):
    frame = pd.read_csv(io.StringIO(CLEAN)).astype({"site": "category"})
    frame["day"] = pd.date_range("2024-01-31", periods=4, tz="UTC")
    days = ["2024-01-31", "2024-02-01", "2024-02-02", "2024-02-03"]
    assert values(read(frame.to_parquet(), "t.parquet")) == VALUES | {"day": days}


def test_an_edited_file_is_read_again(tmp_path):
    source = Source(path=str(path := tmp_path / "t.csv"))
    for rows in (1, 2):
        path.write_text("a,b\n" + "1,2\n" * rows)
        assert len(finish(read_table(source))) == rows


reusing = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
finite = st.floats(allow_nan=False, allow_infinity=False)
words = st.text("ab,;\"' é\n", min_size=1, max_size=5).map(lambda text: f"w{text}w")


@reusing
@given(st.lists(st.tuples(finite, words, finite), min_size=3, max_size=8), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_exactly(read, rows, delimiter):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([("x", "word", "y"), *rows])
    table = read(text.getvalue())
    np.testing.assert_array_equal(table.column("x").values, [row[0] for row in rows])
    assert table.texts(table.column("word")) == [row[1] for row in rows]


@reusing
@given(st.binary(max_size=60) | st.text('a1,;" \n\r.-/:', max_size=60))
def test_anything_gives_a_table_or_a_sentence(read, content):
    try:
        table = read(content)
    except InputError as error:
        assert "table.csv" in str(error)
    else:
        assert all(len(column.values) == len(table) > 0 for column in table.columns)
