import json
import subprocess
import sys

import pytest

from core.cli import COMMANDS, run_command
from core.scenario import Scenario, open_scenario, save_scenario

HEAVY = {"torch", "pgmpy", "PySide6", "pyqtgraph", "matplotlib", "pandas", "scipy"}


def imported_by(*words):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "main.py", *words], capture_output=True, text=True
    )
    assert run.returncode == 0
    return {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}


@pytest.mark.parametrize("words", [["--help"], ["--version"], ["lessons"]])
def test_quick_commands_import_nothing_heavy(words):
    modules = imported_by(*words)
    assert "core.cli" in modules
    assert not HEAVY & modules


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as end:
        run_command([command, "--help"])
    assert end.value.code == 0
    assert f"shiftlab {command}" in capsys.readouterr().out


def test_export_writes_each_plot_of_a_scenario(tmp_path, capsys):
    scenario = Scenario(page="adapt").changed({"adapt.events": 12})
    save_scenario(scenario, tmp_path / "mine.json")
    words = ["export", str(tmp_path / "mine.json"), "--out", str(tmp_path / "out")]
    assert run_command([*words, "--format", "PNG,csv", "--json"]) == 0
    written = json.loads(capsys.readouterr().out)
    assert sorted(written) == sorted(map(str, (tmp_path / "out").iterdir()))
    assert len(written) >= 8
    assert open_scenario(next((tmp_path / "out").glob("*.png"))) == scenario


@pytest.mark.parametrize(
    "words, cause",
    [(["nowhere.json"], "nowhere.json"), (["detect", "--format", "bmp"], "not 'bmp'")],
)
def test_bad_input_gets_a_sentence_and_status_2(words, cause, tmp_path, capsys):
    assert run_command(["export", *words, "--out", str(tmp_path), "--json"]) == 2
    printed = capsys.readouterr()
    assert cause in printed.err and not printed.out


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a file's name is always Unicode")
def test_a_file_whose_name_is_in_another_encoding_can_be_used(tmp_path):
    table, network = (tmp_path / f"caf\udce9.{suffix}" for suffix in ("csv", "bif"))
    table.write_text("x,y\n" + "".join(f"{n % 7 / 2},{n % 2}\n" for n in range(80)))
    network.write_text(
        "variable a { type discrete [2] { no, yes }; } probability (a) { table 0.5, 0.5; }"
    )
    report, saved = tmp_path / "report.html", tmp_path / "saved.json"
    check = ["check", str(table), str(table), "--label", "y", "--report", str(report), "--json"]
    assert run_command(check) == 0 and "caf\ufffd.csv" in report.read_text("utf-8")
    assert run_command(["adapt", str(network), "--save", str(saved), "--json"]) == 0
    assert json.loads(saved.read_bytes())["name"] == "caf\ufffd"
    scenario = Scenario().changed({"data.reference.path": str(table)})
    save_scenario(scenario, saved)
    assert open_scenario(saved) == scenario
