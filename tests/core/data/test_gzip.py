"""Text files that are compressed with gzip."""

import gzip
import tracemalloc

import pytest

from core.cli import run_command
from core.data.reading import formats
from core.errors import InputError

TEXT = "Doses\n\ncity;dose\n" + "".join(f"Zürich;{n},5\n" for n in range(30))
PACKED = gzip.compress(TEXT.encode())


@pytest.mark.parametrize(
    ("name", "separator", "encoding"),
    [("t.csv.gz", ";", "utf-8"), ("T.TSV.GZ", "\t", "utf-16"), ("t.Csv.gZ", ";", "cp1252")],
)
def test_it_reads_as_the_plain_file(read, name, separator, encoding):
    content = TEXT.replace(";", separator).encode(encoding)
    packed, plain = read(gzip.compress(content), name), read(content)
    assert packed.names == ["city", "dose"] and packed.column("city").levels == ("Zürich",)
    assert packed.column("dose").values.tolist() == [n + 0.5 for n in range(30)]
    assert packed.rows.tolist() == plain.rows.tolist()


def test_joined_gzip_files_are_read_to_the_end(read):
    assert len(read(PACKED + gzip.compress(b"Bern;1,5\n"), "t.csv.gz")) == 31


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (PACKED[:-30], "t.csv.gz", "is cut short"),
        (PACKED[:-2], "t.csv.gz", "is cut short"),
        (TEXT.encode(), "t.csv.gz", "is not a gzip file"),
        (PACKED[:-8] + bytes(8), "t.csv.gz", "it is damaged"),
        (PACKED[:10] + b"\xff" * 30, "t.csv.gz", "it is damaged"),
        (gzip.compress(b""), "t.csv.gz", "is empty"),
        (PACKED, "t.tar.gz", "only text is read"),
        (PACKED, "t.xlsx.gz", "only text is read"),
    ],
    ids=range(8),
)
def test_a_bad_file_gets_its_cause_and_status_2(tmp_path, capsys, content, name, cause):
    (path := tmp_path / name).write_bytes(content)
    assert run_command(["check", str(path), "--label", "city", "--share", "0.5"]) == 2
    message = capsys.readouterr().err
    assert name in message and cause in message


def test_gigabytes_are_refused_without_being_held(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 60_000_000)
    (path := tmp_path / "t.csv.gz").write_bytes(gzip.compress(b"1,2\n" * 1_000_000) * 1500)
    steps = []
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="unpacks to more than the limit of 60 MB"):
            steps.extend(formats.read_grid(path))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 30_000_000
    assert 10 < len(steps) < 20
