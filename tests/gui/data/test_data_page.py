import csv

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.data.settings import own_tables
from core.figures.data.page import plots
from core.progress import finish

QUICK = {"classifier.steps": 200, "classifier.tune": False, "rivals.count": 200, "trials.count": 20}
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def write(tmp_path):
    def write(name, rows=300, shift=0.0, **columns):
        rng = np.random.default_rng(rows)
        x, offset = rng.normal(shift, 1, rows), rng.normal(size=rows)
        ward = np.resize(["A", "A", "B", "C"], rows)
        cells = {"<b>x</b>": x, "height": np.sin(x) + offset, "ward": ward, **columns}
        pd.DataFrame(cells | {"sick": offset > 0}).round(3).to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return write


def start_on(user, *paths):
    return user.start("data", dict(own_tables(*map(str, paths))) | QUICK)


def drop(user, *paths):
    user.drop(*paths)
    user.settle()


def badge(page, name):
    return page.answers.tests.rows[name].badge.text()


def test_it_opens_on_the_simulated_hospital_with_both_verdicts(user):
    page = user.start("data")
    text = user.reads()
    for phrase in ("Simulated patients", "Shift Lab trained", "Worse: the error is up", "Left out"):
        assert phrase in text
    assert {badge(page, name) for name in page.answers.tests.rows} == {"Alarm"}
    exported = finish(plots(page.settings, reveal=True))
    assert {p.name: p.title for p in page.plots()} == {
        p.name: p.title for p in exported if p.name != "data-projection"
    }

    user.click_plot("data-columns", 0.05, -1)
    user.click("data.verdict.kl")
    user.settle()
    second = exported[2].y.ticks[1][1]
    assert user.part("data-distribution").plot.title.startswith(second)
    assert "KL" in user.part("data-null").plot.title
    user.click("reveal_truth")
    user.settle()
    assert "Cannot tell without labels" in user.reads() and "Worse" not in user.reads()
    assert "Misclassified" not in page.picture.plot.legend()


def test_dropping_two_tables_compares_them_and_one_is_split_by_the_controls(user, write):
    page = start_on(user, write("first.csv", 100))
    drop(user, write("old.csv"), write("new.csv", 120, shift=3))
    assert "300 rows and 4 columns in old.csv" in user.reads()
    assert page.answers.overall.text() == "Alarm"
    user.choose("data.view.table", "current")
    assert "120 rows and 4 columns in new.csv" in user.reads()

    user.click("data.remove-current")
    user.settle()
    user.choose("data.split.by", "group")
    user.settle()
    assert "150 current rows (ward = B, C)" in page.picture.plot.caption
    groups = user.part("data.split.values").list
    groups.setCurrentRow(1)
    QTest.keyClick(groups, Qt.Key.Key_Space)
    user.settle()
    assert "75 current rows (ward = C)" in page.picture.plot.caption
    user.window.session.history.undo()
    user.settle()
    assert groups.item(1).checkState() == Qt.CheckState.Unchecked


def test_the_preview_shows_a_problem_and_its_overrides_mend_it(user, write):
    page = start_on(user, write("t.csv", dose=["broken", -200, *np.linspace(1, 2, 298).round(3)]))
    assert "Row 2 of t.csv has “broken”" in page.problem.label.text()
    user.choose("data.view.main", "table")
    user.type("data.spelling.missing", "broken, -200")
    user.settle()
    grid = user.part("data.preview")
    assert not page.problem.isVisible()
    assert grid.cells.columns[3][:6] == ("numeric", "feature", "0.7%", "", "", "1")

    cell = grid.visualRect(grid.cells.index(4, 3)).center()
    QTest.mouseClick(grid.viewport(), LEFT, pos=cell)
    user.choose("data.kind", "ignored")
    user.settle()
    assert "Left out: dose" in user.reads()
    user.choose("data.header", "0")
    user.settle()
    assert grid.cells.header[0] == "column 1"


def test_a_bad_file_leaves_the_last_view_and_is_read_again_once_mended(user, write, tmp_path):
    page = start_on(user, write("good.csv"))
    shown = page.picture.plot
    (bad := tmp_path / "bad.csv").write_text("")
    with user.picking(bad):
        user.click("data.open-current")
        user.settle()
        assert "bad.csv is empty" in user.reads()
        assert page.picture.plot is shown
        write("bad.csv", 77)
        user.click("data.open-current")
    user.settle()
    assert "77 current rows" in page.picture.plot.caption
    assert not page.problem.isVisible()


def test_saving_the_rows_the_report_and_a_monitor_that_tests_a_new_table(user, write, tmp_path):
    page = start_on(user, write("old.csv"), write("new.csv", 120, shift=1))
    p_value = page.answers.tests.rows["dpddm"].p_value.text()
    user.choose("data.view.main", "disputed")
    user.settle()
    for part, name in (("save-rows", "r.csv"), ("report", "r.html"), ("save-monitor", "m.monitor")):
        with user.picking(tmp_path / name):
            user.click(f"data.{part}")
        user.settle()
        assert f"Saved {name}" in user.reads()
    _, *rows = csv.reader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines())
    assert [row[0] for row in rows] == user.part("data.disputed").cells.margin
    assert page.picture.plot.title in (tmp_path / "r.html").read_text("utf-8")

    (tmp_path / "old.csv").unlink()
    drop(user, tmp_path / "m.monitor")
    assert page.answers.tests.rows["dpddm"].p_value.text() == p_value
    assert page.answers.overall.text() == "Alarm" and not page.answers.tests.rows["mmd"].isVisible()
    drop(user, write("later.csv", 9))
    assert "of 9 rows" in user.reads()


def test_experiments_and_tuning(user, write):
    page = start_on(user, write("old.csv", 600), write("new.csv", 200, shift=3))
    user.choose("data.view.tab", "experiments")
    user.settle()
    shares = user.part("data-alarms-over-share").plot.data
    mmd = shares.header.index("MMD alarm rate")
    assert shares.rows[0][mmd] < 0.3 < 0.9 < shares.rows[-1][mmd]
    assert len(user.part("data-error-over-time").plot.data.rows) == 9

    user.choose("data.view.tab", "tuning")
    user.type("data.rivals.tolerance", 13)
    with user.picking(write("control.csv", 150, shift=3)):
        user.click("data.control")
    user.settle()
    user.click("data.use-tolerance")
    user.settle()
    assert page.settings.rivals.tolerance != 0.13
    assert f"At ε = {page.settings.rivals.tolerance:.0%}" in user.reads()
