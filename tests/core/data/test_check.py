import csv
import json
import re
from base64 import b64decode

import numpy as np
import pytest

from core.cli import run_command
from core.figures.data.page import plots
from core.figures.data_table import data_table
from core.monitoring import MONITORS
from core.progress import finish
from tests.print_rules import assert_printable


@pytest.fixture
def check(capsys):
    def check(*words):
        assert run_command(["check", *map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return check


def test_awkward_columns_each_get_their_right_result(check, frame, saved):
    old = frame(200).assign(id=range(200), same=7, dose=np.linspace(0, 1, 200).round(2))
    new = frame(100, 1).assign(id=range(100), same=7, dose=np.nan).drop(columns="sick")
    new.loc[:19, "site"] = "c"
    result = check(saved(old), saved(new), "--label", "sick")
    assert (result["reference_rows"], result["current_rows"]) == (200, 100)
    assert set(result["detectors"]) == set(MONITORS)
    assert result["true_error"]["current"] is None
    found = {name: (c["kind"], c["changed"], c["remark"]) for name, c in result["columns"].items()}
    assert found == {
        "dose": ("numeric", True, "Missing: 0% → 100%."),
        "site": ("categorical", True, "New: c."),
        "same": ("numeric", False, "Constant, unchanged."),
        "x": ("numeric", False, ""),
        "height": ("numeric", False, ""),
        "id": ("ignored", False, "an id"),
        "sick": ("ignored", False, "the label"),
    }


def test_a_split_of_disjoint_groups_never_gives_p_zero(check, frame, saved):
    table = frame(200).assign(x=lambda t: t.x + 50 * (t.site == "b"))
    split = ("--split-by", "site", "--reference-values", "a", "--ignore", "height")
    result = check(saved(table), "--label", "sick", *split)
    assert result["reference_rows"] == (table.site == "a").sum()
    assert result["detectors"]["mmd"]["p_value"] == 1 / 200
    assert {result["columns"][name]["kind"] for name in ("site", "height")} == {"ignored"}


def test_few_rows_and_many_rows_are_both_remarked_on(check, frame, saved):
    old = saved(frame(200))
    few = check(old, saved(frame(10, 1)), "--label", "sick", "--detector", "mmd")
    assert few["detectors"]["dpddm"]["rows"] == 10
    assert any("power is low" in note for note in few["notes"])
    many = check(old, saved(frame(6000, 1)), "--label", "sick", "--detector", "mmd")
    assert many["current_rows"] == 6000
    assert any(re.search("Seeded subsamples.*5,000 for D-PDDM.*MMD", n) for n in many["notes"])


def test_written_files_keep_users_text_as_text(check, frame, saved, tmp_path, capsys):
    def odd(table):
        sites = table.site.map({"a": "=1+1", "b": "$a_$"})
        return table.assign(site=sites).rename(columns={"x": "<b>x</b>"})

    new = odd(frame(100, 1, shift=2))
    report, rows, monitor = (tmp_path / name for name in ("r.html", "r.csv", "m.monitor"))
    files = ("--report", report, "--label-first", rows, "--save-monitor", monitor)
    result = check(saved(odd(frame(200))), current := saved(new), "--label", "sick", *files)

    page = report.read_text("utf-8")
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert "<b>" not in page
    assert all(source.startswith("data:") for source in re.findall(r'(?:src|href)="(.*?)"', page))
    assert page.count("<img") == 10

    listed = list(csv.DictReader(rows.read_text("utf-8-sig").splitlines()))
    shares = [float(row["rivals disagreeing"]) for row in listed]
    assert shares == sorted(shares, reverse=True)
    assert {row["site"] for row in listed} == {"'=1+1", "$a_$"}
    assert all(float(row["height"]) == new.height[int(row["row in file"]) - 2] for row in listed)

    assert check(monitor, current)["detectors"] == {"dpddm": result["detectors"]["dpddm"]}
    assert run_command(["check", str(monitor), current]) == 0
    text = capsys.readouterr().out
    assert "Is the model getting worse?" in text
    assert "Did the data change? Alarm" in text


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("OLD --share 0.5 --metric error", "--label"),
        ("OLD OLD --label sick --metric recall:maybe", "no class “maybe”"),
        ("OLD --label sick", "one way to split"),
        ("OLD OLD --label sick --split-by site", "not both"),
        ("OLD absent.csv --label sick", "absent.csv"),
        ("OLD OLD --label sick --ignore hieght", "Did you mean “height”"),
        ("OLD OLD --label sick --alpha 0.0001", "alpha"),
        ("OLD OLD --label sick --report OLD", "already an input"),
        ("m.monitor", "give the table"),
        (".", "“.” is a folder, not a file."),
        ("OLD . --label sick", "“.” is a folder, not a file."),
    ],
)
def test_bad_input_gets_a_sentence_and_status_2(frame, saved, capsys, words, cause):
    old = saved(frame())
    assert run_command(["check", *(old if w == "OLD" else w for w in words.split())]) == 2
    output = capsys.readouterr()
    assert cause in output.err
    assert not output.out


EXTREMES = {
    "smallest": lambda old, new: (old[:20], new[:5]),
    "one constant column": lambda old, new: (old.assign(x=1)[["x", "sick"]], new.assign(x=1)),
    "blank now": lambda old, new: (old, new.assign(x=np.nan, site=np.nan, sick=np.nan)),
    "blank before": lambda old, new: (old.assign(x=np.nan, site=np.nan), new),
    "huge and tiny": lambda old, new: (old.assign(x=old.x * 1e300), new.assign(height=1e-300)),
    "many categories": lambda old, new: (old, new.assign(site=[f"s{n}" for n in new.index])),
    "one outlier": lambda old, new: (old.assign(x=[*range(11), *[0] * 49]), new.assign(x=1e15)),
}


@pytest.mark.parametrize("case", EXTREMES)
def test_every_plot_is_finite_on_extreme_tables(on, frame, case):
    settings = on(*EXTREMES[case](frame(60), frame(60, 1)), trials__count=20)
    columns = [{"view.column": name} for name in ("x", "height", "site")]
    tabs = [{"view.tab": tab} for tab in ("where", "experiments", "tuning")]
    for change in (*columns, *tabs):
        for plot in finish(plots(settings.changed(change), reveal=True)):
            for low, high in (plot.x.range, plot.y.range):
                assert -np.inf < low < high < np.inf
            words = re.findall(r"\w+", f"{plot.title} {plot.caption} {data_table(plot).rows}")
            assert "nan" not in words, plot.name
            assert_printable(plot)


@pytest.mark.parametrize("with_rows", [False, True])
def test_the_report_holds_rows_only_when_asked_and_never_an_ignored_column(
    check, frame, saved, tmp_path, with_rows
):
    table = frame(200)
    table.insert(0, "surname", [f"Okafor{n}" for n in range(200)])
    table.insert(0, "birthday", np.datetime64("1961-01-01") + 9 * np.arange(200))
    table.insert(0, "illness", np.resize(["gout", "mumps"], 200))
    table["x"] = (table.x.abs() + 0.000987).round(6)
    words = ["--label", "sick", "--ignore", "birthday,illness", "--detector", "mmd"]
    words += ["--split-by", "illness", "--reference-values", "gout"]
    check(saved(table), *words, "--report", tmp_path / "r.html", *["--report-rows"] * with_rows)
    page = (tmp_path / "r.html").read_text("utf-8")
    pictures = [b64decode(data).decode() for data in re.findall('base64,([^"]+)', page)]
    text = re.sub('base64,[^"]+', "", page)
    text += " ".join(re.findall("<text.*?>(.*?)</text>", "".join(pictures)))
    assert len(pictures) > 5 and "height" in text
    assert re.findall("Okafor|birthday|1962|illness|gout|mumps", text) == []
    assert len(re.findall(r"\.\d{3}987", text)) == 15 * with_rows
