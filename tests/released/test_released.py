"""The expected values are what release 0.1.0 gave for the same files."""

import json
from pathlib import Path

import pytest
from PIL import Image

from core.adapt.formats import read_network
from core.cli import run_command
from core.figures.pages import plots_of
from core.lessons.files import add_step, open_lesson
from core.links import trust_everything
from core.needs import supplied
from core.progress import finish
from core.scenario import FORMAT, Scenario, open_scenario

HERE = Path(__file__).parent
TABLES = {"reference.path": HERE / "old.csv", "current.path": HERE / "new.csv"}


def stored(name):
    file = HERE / name
    return json.loads(Image.open(file).info["Description"] if ".png" in name else file.read_bytes())


def values(document):
    """Every value in it, by its path."""
    if not isinstance(document, dict):
        return {(): document}
    return {(key, *path): v for key, it in document.items() for path, v in values(it).items()}


@pytest.mark.parametrize(
    "name", ["detect.json", "adapt.json", "data.json", "tables.png", "events.png"]
)
def test_a_scenario_keeps_every_value(name):
    now = json.loads(open_scenario(HERE / name, trust_everything).to_bytes())
    was = {path: value for path, value in values(stored(name)).items() if path != ("version",)}
    assert len(was) > 100 and was.items() <= values(now).items()


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("detect.json", "contradicts the classifier on 30% of this batch"),
        ("adapt.json", "−3.7 to −2.6, inferred without a single label. Sensor A was repaired at"),
        ("events.png", "ΔA +14.1 (+13.8 to +14.5), ΔEa +9.5"),
        ("data.json", "on 72 reference rows (old.csv). It meets 60 current rows (new.csv)"),
        ("tables.png", "on 72 reference rows (old.csv). It meets 60 current rows (new.csv)"),
    ],
)
def test_a_scenario_shows_the_same(name, said):
    scenario = open_scenario(HERE / name)
    if scenario.page == "data":
        scenario = finish(supplied(scenario, TABLES))
    assert said in finish(plots_of(scenario))[0].caption


def test_what_a_file_left_out_keeps_that_releases_default():
    sparse = {"format": FORMAT.name, "page": "adapt"}
    old, new = (Scenario.parse(FORMAT.fields(sparse | {"version": v})) for v in (1, 2))
    assert (old.adapt.events, new.adapt.events) == (30, Scenario().adapt.events)


def test_a_lesson_keeps_its_views_and_takes_another_step(tmp_path):
    (file := tmp_path / "lesson.toml").write_bytes((HERE / "lesson.toml").read_bytes())
    add_step(file, Scenario(page="adapt"), "Today's opening view", "")
    slide, opening, repaired, added = (step.scene.before for step in open_lesson(file).steps)
    assert slide.detect == open_scenario(HERE / "detect.json").detect
    assert repaired.adapt == open_scenario(HERE / "adapt.json").adapt
    assert opening.adapt == Scenario().adapt.changed({"events": 30})
    assert added.adapt == Scenario().adapt


def test_a_network_keeps_every_value_and_gives_the_same_posterior(capsys):
    assert json.loads(read_network(HERE / "network.json").to_json()) == stored("network.json")
    words = ["adapt", str(HERE / "network.json"), "--shift", "Heat.offset=15", "--json"]
    assert run_command(words) == 0
    found = json.loads(capsys.readouterr().out)["shifts"]["Heat.offset"]
    assert found["mean"] == pytest.approx(14.954, abs=0.001)


def test_a_monitor_gives_the_same_verdict(capsys):
    assert (
        run_command(["check", str(HERE / "clinic.monitor"), str(HERE / "new.csv"), "--json"]) == 0
    )
    found = json.loads(capsys.readouterr().out)
    assert found["true_error"] == pytest.approx({"reference": 0.0625, "current": 0.4})
    assert found["model_worse"] and found["harm"]["without_labels"]["change"] is None
    assert any("cannot estimate the error without labels" in note for note in found["notes"])
    assert found["detectors"]["dpddm"] == pytest.approx(
        {"p_value": 0.001, "alarm": True, "statistic": 53 / 60, "rows": 60}
    )
