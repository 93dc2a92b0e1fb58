import csv
import errno
import io
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import explain
from core.files import csv_bytes, write_atomically


@pytest.fixture
def old(tmp_path):
    (tmp_path / "work.json").write_bytes(b"old")
    return tmp_path / "work.json"


def test_a_write_replaces_the_file_and_leaves_nothing_else(old):
    write_atomically(old, b"new")
    assert old.read_bytes() == b"new"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("code, step", [(errno.ENOSPC, "fsync"), (errno.EACCES, "replace")])
def test_a_full_disk_or_a_refusal_leaves_the_old_file_whole(old, monkeypatch, code, step):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, step, fail)
    with pytest.raises(OSError) as failure:
        write_atomically(old, b"new")
    assert explain(failure.value) == f"{old}: {os.strerror(code)}."
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_write_that_the_system_cuts_short_leaves_the_old_file_whole(old):
    pytest.importorskip("resource")
    limited = (
        "import resource, sys, pathlib, core.files;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000));"
        "core.files.write_atomically(pathlib.Path(sys.argv[1]), b'new' * 10**5)"
    )
    run = subprocess.run([sys.executable, "-Bc", limited, old], capture_output=True, text=True)
    assert f"{os.strerror(errno.EFBIG)}: '{old}'" in run.stderr
    assert [file.read_bytes() for file in old.parent.iterdir()] == [b"old"]


def test_a_kill_during_a_save_leaves_the_old_file_whole(old):
    dying = (
        "import os, sys, pathlib, core.files; os.fsync = lambda _: os._exit(9);"
        "core.files.write_atomically(pathlib.Path(sys.argv[1]), b'new' * 10**5)"
    )
    assert subprocess.run([sys.executable, "-c", dying, old]).returncode == 9
    assert old.read_bytes() == b"old"


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1), st.floats(-9, 9))
def test_text_survives_csv_and_is_never_a_formula(text, number):
    content = csv_bytes([text, "n"], [[text, number]]).decode("utf-8-sig")
    header, row = csv.reader(io.StringIO(content, newline=""))
    assert header[0] == row[0] and row[0] in (text, f"'{text}")
    assert row[0][0] not in "=+-@"
    assert float(row[1]) == number
