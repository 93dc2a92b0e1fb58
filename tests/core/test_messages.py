"""Whatever goes wrong, a user gets a sentence."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.lessons.files import open_lesson
from core.scenario import Scenario

PYDANTICS = re.compile(
    r"Input |valid |validat|tag |instance|discriminat|\[\w+, \.\.\.|something else"
)
DOCUMENT = json.loads(Scenario().changed({"data.spelling.kinds": [("a", "time")]}).to_bytes())
LESSON = 'format = "shift-lab-lesson"\nversion = 2\ntitle = "t"\n[[step]]\ntitle = "s"\n'


def places(node):
    inner = (
        node.items() if isinstance(node, dict) else enumerate(node) if type(node) is list else ()
    )
    return [place for key, value in inner for place in [(node, key), *places(value)]]


@settings(max_examples=400)
@given(
    st.randoms(),
    st.sampled_from([None, "", "x", "\0", -1, 0.5, 1e99, True, [], [[]], {}, {"kind": 1}]),
)
def test_no_wrong_value_is_reported_in_pydantics_words(random, value):
    fields = json.loads(json.dumps({page: DOCUMENT[page] for page in ("detect", "adapt", "data")}))
    holder, key = random.choice(places(fields))
    holder[key] = value
    try:
        Scenario.parse(fields)
    except InputError as error:
        assert not PYDANTICS.search(str(error))


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"data.label.cut": "abc"}, "data.label.cut: should be a number, not 'abc'."),
        ({"adapt.timeline": [{"at": 1}]}, "adapt.timeline.0: needs a 'kind'."),
        (
            {"adapt.timeline": [{"kind": "move", "shifts": [["A.offset", "x"]]}]},
            "adapt.timeline.0.shifts.0.1: should be a number, not 'x'.",
        ),
        ({"data.monitor": "a\0b"}, "data.monitor: no file can have this name."),
    ],
)
def test_a_wrong_value_gets_one_plain_sentence(changes, said):
    with pytest.raises(InputError) as refusal:
        Scenario().changed(changes)
    assert str(refusal.value) == said


@pytest.mark.parametrize(
    "nested",
    [
        "set." + "a." * 900 + "a = 1",
        "set.a = " + "[" * 5000 + "]" * 5000,
        "set.a = " + "{a=" * 200 + "1" + "}" * 200,
    ],
    ids=["dots", "lists", "tables"],
)
def test_deep_nesting_is_refused(tmp_path, nested):
    (file := tmp_path / "deep.toml").write_text(LESSON + nested)
    with pytest.raises(InputError, match="nested more than 32"):
        open_lesson(file)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs Linux's device that is full")
@pytest.mark.parametrize("words", [["lessons"], ["--version"]])
def test_printing_to_a_full_disk(words):
    with Path("/dev/full").open("w") as full:
        run = subprocess.run(
            [sys.executable, "main.py", *words], stdout=full, stderr=subprocess.PIPE
        )
    assert run.returncode == 2
    assert run.stderr.count(b"\n") == 1 and b"No space left" in run.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send a process Ctrl+C")
@pytest.mark.parametrize(
    ("words", "importing"),
    [([], "pydantic"), ([], "pyqtgraph"), (["detect"], "argparse"), (["detect"], "torch")],
)
def test_ctrl_c_while_starting_ends_quietly(tmp_path, words, importing):
    start = [sys.executable, "-X", "importtime", "main.py", *words]
    home = os.environ | {"SHIFTLAB_HOME": str(tmp_path)}
    with subprocess.Popen(start, env=home, stderr=subprocess.PIPE, text=True) as process:
        assert any(importing in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode in (-signal.SIGINT, 130)


def test_a_missing_system_library_names_the_packages(tmp_path):
    (package := tmp_path / "PySide6").mkdir()
    (package / "__init__.py").write_text(
        "raise ImportError('libEGL.so.1: cannot open shared object')"
    )
    broken = os.environ | {"PYTHONPATH": str(tmp_path)}
    run = subprocess.run([sys.executable, "main.py"], env=broken, capture_output=True, text=True)
    assert run.returncode == 2 and "Traceback" not in run.stderr
    assert "libEGL.so.1" in run.stderr and "apt install libegl1" in run.stderr
