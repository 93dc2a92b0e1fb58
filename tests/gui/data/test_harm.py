import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.data.settings import own_tables
from tests.clinic import QUICK


def table(rows, seed, broken=False):
    rng = np.random.default_rng(seed)
    x, age = rng.normal(size=rows).round(3), rng.integers(20, 90, rows)
    sick = (x + rng.normal(0, 0.2, rows) > 0) != (broken & (age > 50))
    answers = np.where([x > 0, sick], "yes", "no")
    return pd.DataFrame({"x": x, "age": age, "said": answers[0], "sick": answers[1]})


NEW = table(400, 1, broken=True)


@pytest.fixture
def start(user, tmp_path):
    def start(new, **changes):
        paths = tmp_path / "old.csv", tmp_path / "new.csv"
        for frame, path in zip((table(400, 0), new), paths, strict=True):
            frame.to_csv(path, index=False)
        return user.start("data", dict(own_tables(*map(str, paths))) | QUICK | changes)

    return start


def type_label(text):
    QTest.keyClick(QApplication.focusWidget(), text[0])
    QTest.keyClicks(QApplication.focusWidget(), text[1:])
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    QApplication.processEvents()


def test_typed_labels_show_the_harm_that_no_estimate_could_and_stay_out_of_figures(user, start):
    page = start(NEW.drop(columns="sick"))
    assert page.answers.harm.verdict.text() == "No sign of harm"
    user.click("data.label-rows")
    user.settle()
    grid = user.part("data.disputed")
    cell = grid.visualRect(grid.cells.index(0, 0)).center()
    QTest.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=cell)
    for row in list(grid.cells.margin):
        type_label(NEW.sick[int(row) - 2][0])
    user.settle()
    assert len(page.settings.labels.typed) == 25 and len(grid.cells.margin) == 50
    assert page.answers.harm.verdict.text() == "Worse"
    assert page.labelling.interval.plot.data.rows[1][0] == "With 25 labels"
    assert user.window.session.scenario.for_figure().data.labels.typed == ()
    at = grid.currentIndex().row()
    type_label("perhaps")
    assert grid.currentIndex().row() == at
    assert "Type no or yes" in user.reads() and len(page.settings.labels.typed) == 25
    user.click("data.clear-labels")
    user.settle()
    assert page.answers.harm.verdict.text() == "No sign of harm"


def test_saved_rows_come_back_with_labels_and_hidden_ones_can_be_revealed(user, start, tmp_path):
    page = start(NEW, **{"view.main": "disputed"})
    user.click("reveal_truth")
    user.settle()
    with user.picking(path := tmp_path / "rows.csv"):
        user.click("data.save-rows")
    user.settle()
    rows = pd.read_csv(path)
    assert len(rows) == 25 and rows.sick.isna().all()
    rows.assign(sick=NEW.sick[rows["row in file"] - 2].to_numpy()).to_csv(path, index=False)
    with user.picking(path):
        user.click("data.load-labels")
    user.settle()
    assert "with 25 labels" in user.reads()
    user.click("data.peek-labels")
    user.settle()
    assert "with 50 labels" in user.reads() and page.answers.harm.verdict.text() == "Worse"


def test_the_users_model_metric_and_threshold_decide_the_answer(user, start):
    page = start(NEW)
    user.choose("data.own.prediction", "said")
    user.choose("data.view.tab", "where")
    user.settle()
    assert page.answers.harm.after.text() == f"{(NEW.said != NEW.sick).mean():.1%}"
    assert user.part("data-where").plot.data.rows[0][0].startswith("age > 5")
    user.choose("data.harm.metric", "recall:yes")
    user.settle()
    recall = (NEW.said == "yes")[NEW.sick == "yes"].mean()
    assert page.answers.harm.after.text() == f"{recall:.1%}"
    assert page.answer.plot.title.startswith("Worse: the recall of “yes” is down")
    user.type("data.harm.rise", "80")
    user.settle()
    assert page.settings.harm.rise == 0.8 and "Worse" not in page.answer.plot.title
