"""Folders of Parquet files."""

import os

import pandas as pd
import pytest

from core.cli import run_command
from core.data.reading import formats
from core.data.reading.formats import grid, parquet
from core.data.reading.source import read_table
from core.data.reading.versions import version_on_disk
from core.data.settings import Source
from core.errors import InputError
from core.files import refuse_overwriting
from core.progress import finish

ONE = {"x": [1]}


@pytest.fixture
def folder(tmp_path):
    """Writes a folder from its files' columns, or their bytes."""

    def folder(files):
        (root := tmp_path / "t").mkdir(exist_ok=True)
        for name, content in files.items():
            (path := root / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, bytes):
                path.write_bytes(content)
            else:
                pd.DataFrame(content).to_parquet(path)
        return root

    return folder


def table_at(path):
    return finish(read_table(Source(path=str(path))))


def cells(path):
    table = table_at(path)
    return [(column.name, table.texts(column)) for column in table.columns]


@pytest.mark.parametrize("name", ["t", "t.parquet", "t.xlsx"])
def test_partitions_read_as_the_single_file(tmp_path, name):
    sites = ["5% a=b", "B", "New York/Ost", "Zürich", None]
    frame = pd.DataFrame({"site": sites, "x": [0.5, 1, 2, 3, 4], "year": 2024, "y": list("abcde")})
    frame.to_parquet(tmp_path / "one.parquet")
    frame.to_parquet(tmp_path / name, partition_cols=["year", "site"])
    assert cells(tmp_path / name) == cells(tmp_path / "one.parquet")
    assert table_at(tmp_path / name).column("year").kind == "numeric"


def test_parts_are_in_natural_order_and_bookkeeping_is_skipped(folder):
    parts = {f"_m={m}/part.{n}.snappy.PARQUET": {"x": [n]} for m in (10, 9) for n in (10, 2)}
    junk = ["_SUCCESS", "_metadata", "_m=9/.p.parquet.crc", "._p.parquet", "docs/README.md"]
    root = folder(parts | dict.fromkeys(junk, b"junk") | {"_temporary/0/p.parquet": ONE})
    assert cells(root) == [("x", ["2", "10", "2", "10"]), ("_m", ["9", "9", "10", "10"])]


def test_parts_may_differ_in_order_precision_and_empty_columns(folder):
    parts = {
        "s=a/0.parquet": {"x": [1], "note": [float("nan")], "s": ["A"]},
        "s=b/0.parquet": {"note": ["ok"], "x": [2.5]},
        "s=c/0.parquet": {"x": [], "note": []},
    }
    assert cells(folder(parts)) == [("x", ["1", "2.5"]), ("note", ["", "ok"]), ("s", ["A", "b"])]


def test_dasks_index_is_an_index(folder):
    table = table_at(folder({"part.0.parquet": {"x": [3, 1], "__null_dask_index__": [0, 1]}}))
    assert [column.is_index for column in table.columns] == [False, True]


def test_the_working_folder_has_its_name(folder, monkeypatch):
    monkeypatch.chdir(folder({"0.parquet": ONE}))
    assert table_at(".").name == "t"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "is a folder, not a file. It is empty."),
        ({"_SUCCESS": b"", "a.csv": b"x\n1"}, "is a folder, not a file. It has no Parquet files"),
        ({"0.pq": ONE, "1.pq": ONE | {"y": [1]}}, "“y” is in t/1.pq, but not in t/0.pq."),
        ({"0.pq": ONE, "s=a/0.pq": ONE}, "“s” is in t/s=a/0.pq, but not in t/0.pq."),
        ({"0.pq": ONE, "1.pq": {"y": [1]}}, "“x” is in t/0.pq, but not in t/1.pq."),
        ({"0.pq": ONE, "1.pq": {"x": ["a"]}}, "“x” holds numbers in t/0.pq, but text in t/1.pq."),
        ({"0.pq": ONE, "1.pq": b"PAR1 cut"}, "t/1.pq cannot be read as a table: it is damaged"),
        ({"0.pq": ONE, "1.pq": b""}, "t/1.pq is empty."),
        ({"0.pq": {"x": []}}, "t has no rows."),
        ({"0.pq": ONE, "old/2024/0.pq": ONE}, "t/old holds Parquet files, but is not a partition"),
        ({"0.pq": ONE, "_delta_log/0.json": b"{}"}, "Delta Lake"),
    ],
)
def test_a_bad_folder_gets_its_cause_and_status_2(folder, capsys, files, cause):
    assert run_command(["check", str(folder(files)), "--label", "x", "--share", "0.5"]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(("link", "target"), [("s=a/1.parquet", "0.parquet"), ("s=b", "")])
def test_a_link_is_not_followed(folder, tmp_path, link, target):
    (outside := tmp_path / "private").mkdir()
    pd.DataFrame(ONE).to_parquet(outside / "0.parquet")
    root = folder({"s=a/0.parquet": ONE})
    (root / link).symlink_to(outside / target)
    with pytest.raises(InputError, match=f"t/{link} is a link"):
        table_at(root)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CELLS", "MAX_UNPACKED_BYTES"])
def test_limits_hold_for_the_total_before_any_part_is_loaded(folder, monkeypatch, limit):
    part = {"x": ["a" * 1000] * 100}
    root = folder({"s=a/0.parquet": part})
    size = (root / "s=a/0.parquet").stat().st_size
    one = {"MAX_BYTES": size, "MAX_CELLS": 200, "MAX_UNPACKED_BYTES": 100_000}[limit]
    monkeypatch.setattr(formats if limit == "MAX_BYTES" else grid, limit, int(one * 1.5))
    assert len(table_at(root)) == 100
    monkeypatch.delattr(parquet, "loaded")
    with pytest.raises(InputError, match=r"^t (has|unpacks) .* limit"):
        table_at(folder({"s=b/0.parquet": part}))


def test_progress_rises_through_the_parts(folder):
    steps = list(formats.read_grid(folder({f"{n}.parquet": ONE for n in range(5)})))
    fractions = [step.fraction for step in steps]
    assert fractions == sorted(fractions) and len(set(fractions)) > 5
    assert {step.label for step in steps} == {"Reading t"}


def test_the_version_follows_the_parts_and_nothing_else(folder):
    root = folder({"s=a/0.parquet": ONE})
    seen = [version_on_disk(root)]
    assert version_on_disk(folder({"_SUCCESS": b""})) == seen[0]
    for change in (
        lambda: os.utime(root / "s=a/0.parquet", (1, 1)),
        lambda: (root / "s=a").rename(root / "s=b"),
        lambda: folder({"s=b/1.parquet": {"x": [2]}}),
        lambda: (root / "s=b/0.parquet").unlink(),
    ):
        change()
        seen.append(version_on_disk(root))
    assert len(set(seen)) == 5


def test_nothing_is_written_inside_an_input_folder(folder, tmp_path):
    root = folder({"s=a/0.parquet": ONE})
    (tmp_path / "alias").symlink_to(root / "s=a/0.parquet")
    for output in ("t/s=a/0.parquet", "t/r.html", "t/new/figure.png", "alias"):
        with pytest.raises(InputError, match="inside the input folder"):
            refuse_overwriting([tmp_path / output], [root])
    refuse_overwriting([tmp_path / "t.html", root / ".." / "r.html"], [root])
    # `export detect --out detect` names a page, not that folder.
    (tmp_path / "detect").mkdir()
    refuse_overwriting([tmp_path / "detect" / "figure.png"], [tmp_path / "detect"])
