"""What leaves with a figure or a scenario, what it may read, and what may be written over."""

import json
import os
from pathlib import Path

import pytest

from core.adapt.formats import write_network
from core.adapt.network import shipped
from core.cli import run_command
from core.errors import InputError
from core.figures.pages import plots_of
from core.lessons.files import add_step
from core.links import trust_everything
from core.needs import Reason, needs_of
from core.progress import finish
from core.scenario import FORMAT, open_scenario, save_scenario
from tests.clinic import clinic, on_events, on_tables


@pytest.fixture
def folder(tmp_path):
    return clinic(tmp_path / "confidential")


@pytest.fixture
def run(capsys):
    def run(*words):
        status = run_command(list(map(str, words)))
        return status, capsys.readouterr().err

    return run


def reasons(scenario):
    return [need.reason for need in needs_of(scenario)]


def test_a_folder_can_be_moved(folder, tmp_path):
    (folder / "sub").mkdir()
    (folder / "new.csv").rename(folder / "sub" / "new.csv")
    scenario = on_tables(folder).changed({"data.current.path": str(folder / "sub" / "new.csv")})
    save_scenario(scenario, folder / "s.json")
    assert "confidential" not in (folder / "s.json").read_text("utf-8")
    moved = folder.rename(tmp_path / "mailed")
    opened = open_scenario(moved / "s.json")
    assert opened.data.paths() == [str(moved / "old.csv"), str(moved / "sub" / "new.csv")]
    assert needs_of(opened) == []


@pytest.mark.parametrize("way", ["absolute", "relative", "link", "lesson"])
def test_nothing_outside_its_folder_is_read_without_trust(folder, tmp_path, run, way):
    (inbox := tmp_path / "inbox").mkdir()
    file, scenario = inbox / "s.json", on_tables(folder)
    if way == "absolute":
        file.write_bytes(scenario.to_bytes())
    elif way == "relative":
        save_scenario(scenario, file)
    elif way == "link":
        (inbox / "data").symlink_to(folder)
        file.write_bytes(on_tables(Path("data")).to_bytes())
    else:
        add_step(file := inbox / "lesson.toml", scenario, "Look", "")
        assert run("lessons", "--handout", file, "--out", inbox / "h.html")[0] == 2
    if way != "lesson":
        assert reasons(open_scenario(file)) == [Reason.OUTSIDE] * 2
        with pytest.raises(InputError, match="not been chosen or allowed"):
            finish(plots_of(open_scenario(file)))
    export = ("export", file, "--out", tmp_path / "out", "--format", "csv")
    status, said = run(*export)
    assert status == 2 and "old.csv" in said and "--trust" in said
    assert not (tmp_path / "out").exists()
    assert run(*export, "--trust") == (0, "")


def test_a_scenario_cannot_vouch_for_itself(folder, tmp_path):
    document = json.loads(on_tables(folder).to_bytes())
    document["data"]["withheld"] = []
    (file := clinic(tmp_path / "inbox") / "s.json").write_text(json.dumps(document))
    assert reasons(open_scenario(file)) == [Reason.OUTSIDE] * 2


def test_a_missing_table_is_named_and_can_be_supplied(folder, tmp_path, run):
    save_scenario(on_tables(folder), folder / "s.json")
    elsewhere = (folder / "new.csv").rename(tmp_path / "later.csv")
    export = ("export", folder / "s.json", "--out", tmp_path / "out", "--format", "csv")
    status, said = run(*export)
    assert status == 2 and "current table, new.csv, is not at" in said
    assert run(*export, "--data", elsewhere) == (0, "")


def test_a_network_file_is_found_beside_the_scenario(folder, tmp_path):
    write_network(shipped("pump"), folder / "pump.json")
    for place, name in ((folder, "pump.json"), (tmp_path / "inbox", "../confidential/pump.json")):
        place.mkdir(exist_ok=True)
        (place / "s.json").write_bytes(FORMAT.dump({"adapt": {"network": name}}))
    assert open_scenario(folder / "s.json").adapt.network == shipped("pump")
    with pytest.raises(InputError, match="network is outside its folder"):
        open_scenario(tmp_path / "inbox" / "s.json")
    assert open_scenario(tmp_path / "inbox" / "s.json", trust_everything).adapt.network.name


@pytest.mark.parametrize(
    ("make", "plot", "data"),
    [(on_tables, "data-columns", ["old.csv", "new.csv"]), (on_events, "mistakes", ["events.csv"])],
)
def test_a_figure_holds_no_data_and_is_drawn_again_from_it(folder, tmp_path, run, make, plot, data):
    scenario = make(folder)
    save_scenario(scenario, folder / "s.json")
    first, again = tmp_path / "first", tmp_path / "again"
    assert run("export", folder / "s.json", "--out", first, "--plot", plot)[0] == 0
    slider = "events=39:40" if make is on_events else "test.alpha=0.05:0.1"
    gif = ("--animate", slider, "--frames", 2, "--plot", plot)
    assert run("export", folder / "s.json", "--out", first, *gif)[0] == 0
    secrets = ["confidential", *data]
    if scenario.adapt.recording:
        secrets.append(scenario.adapt.recording.model_dump(mode="json")["cells"][:40])
    files = list(first.iterdir())
    assert len(files) == 5
    for file in files:
        content = file.read_bytes().replace(b"\0", b"")  # PDF metadata may be in UTF-16.
        assert file.suffix == ".csv" or b"shift-lab-scenario" in content
        assert [secret for secret in secrets if secret.encode() in content] == []

    export = ("export", first / f"{plot}.png", "--out", again, "--plot", plot, "--format", "csv")
    status, said = run(*export)
    assert status == 2 and "--data" in said
    assert run(*export, *(word for name in data for word in ("--data", folder / name))) == (0, "")
    assert (again / f"{plot}.csv").read_bytes() == (first / f"{plot}.csv").read_bytes()


def test_too_few_events_for_a_figure_are_refused(folder, tmp_path, run):
    save_scenario(on_events(folder).for_figure(), folder / "s.json")
    (short := tmp_path / "short.csv").write_text("A,B,C\n1,2,3\n")
    status, said = run("export", folder / "s.json", "--out", tmp_path, "--data", short)
    assert status == 2 and "needs 40" in said


@pytest.mark.parametrize(
    "words",
    [
        "lessons --handout lesson.toml --out lesson.toml",
        "lessons --handout lesson.toml --out old.csv",
        "adapt net.json --save net.json",
        "adapt net.json --save twin.json",
        "adapt --events events.csv --save ./events.csv",
        "export mistakes.png --out . --plot mistakes --format svg,png",
        "export events.json --data mistakes.csv --out . --plot mistakes",
        "export tables.json --out . --format csv",
        "check old.csv new.csv --label sick --label-first data-columns.csv",
    ],
)
def test_no_command_writes_over_its_input(folder, run, monkeypatch, words):
    monkeypatch.chdir(folder)
    add_step(folder / "lesson.toml", on_tables(folder), "Look", "")
    write_network(shipped("pump"), folder / "net.json")
    for name, twin in (("net.json", "twin.json"), ("events.csv", "mistakes.csv")):
        os.link(name, twin)
    os.link("new.csv", "data-columns.csv")
    save_scenario(on_events(folder), folder / "events.json")
    save_scenario(on_tables(folder), folder / "tables.json")
    if "mistakes.png" in words:
        assert run("export", "adapt", "--out", ".", "--plot", "mistakes", "--format", "png")[0] == 0
    before = {file: file.read_bytes() for file in folder.iterdir()}
    status, said = run(*words.split())
    assert status == 2 and "already an input" in said
    assert {file: file.read_bytes() for file in folder.iterdir()} == before
