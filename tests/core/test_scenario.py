import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.scenario import FORMAT, Scenario, open_scenario, save_scenario
from core.settings import Number
from tests.strategies import CONTROLS, damaged, scenarios


@given(scenarios)
def test_any_scenario_comes_back_exactly(scenario):
    assert Scenario.parse(FORMAT.load(scenario.to_bytes())) == scenario


def test_a_timeline_comes_back_from_a_file(tmp_path):
    adapt = Scenario().adapt.changed({"events": 50}).moved({"B.offset": -3.0}, playing=True)
    scenario = Scenario(page="adapt", adapt=adapt.remedied("repair", "A"))
    save_scenario(scenario, tmp_path / "é.json")
    opened = open_scenario(tmp_path / "é.json")
    assert opened == scenario
    assert [change.at for change in opened.adapt.timeline] == [0, 50, 50]


@settings(max_examples=300)
@given(damaged(Scenario().to_bytes(indent=None)))
def test_damage_gives_a_message_or_a_valid_scenario(content):
    with suppress(InputError):
        scenario = Scenario.parse(FORMAT.load(content))
        assert Scenario.parse(FORMAT.load(scenario.to_bytes())) == scenario


@pytest.mark.parametrize("path, control", [(p, c) for p, c, _ in CONTROLS if isinstance(c, Number)])
def test_a_value_out_of_range_is_refused_by_name(path, control):
    for value in (control.low - 1, control.high + 1, float("nan"), "3", True):
        with pytest.raises(InputError, match=path):
            Scenario().changed({path: value})


@pytest.mark.parametrize(
    "edit, named",
    [
        ({"version": 3}, "version: it is 3, from a newer"),
        ({"version": "1"}, "version: should be a whole number"),
        ({"format": "other"}, "not a scenario file"),
        (
            {"detect": {"shift": {"zeta": 99}}},
            "detect.shift.zeta: should be less than or equal to 6",
        ),
        ({"detect": {"zetta": 1}}, "detect.zetta: there is no such setting"),
        ({"page": "elsewhere"}, "page: should be"),
    ],
)
def test_a_wrong_field_is_named(tmp_path, edit, named):
    file = tmp_path / "mine.json"
    file.write_text(json.dumps(json.loads(Scenario().to_bytes()) | edit))
    with pytest.raises(InputError, match=f"Cannot open mine.json.*{named}"):
        open_scenario(file)


@given(st.sampled_from(["utf-8-sig", "utf-16"]), st.sampled_from(["\n", "\r\n"]))
def test_an_editors_encoding_makes_no_difference(encoding, newline):
    text = Scenario().to_bytes().decode().replace("\n", newline)
    assert Scenario.parse(FORMAT.load(text.encode(encoding))) == Scenario()


@pytest.mark.parametrize("content", [b"", b"[" * 100_000, b"\x89PNG\r\n\x1a\n", b"3"])
@pytest.mark.parametrize("name", ["x.json", "x.png"])
def test_other_files_are_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"Cannot open {name}"):
        open_scenario(tmp_path / name)
