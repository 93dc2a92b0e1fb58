"""Tables that have changed, moved, or been left out of a figure."""

import pandas as pd
import pytest

from core.scenario import open_scenario, save_scenario
from gui import trust
from tests.clinic import clinic, on_events, on_tables
from tests.gui.user import wait_until


@pytest.fixture
def folder(tmp_path):
    return clinic(tmp_path / "clinic")


def show(user, scenario, file):
    save_scenario(scenario, file)
    with user.replying("Discard"):
        user.window.open_files([file])
    return user.start(scenario.page)


def click(user, target, picking=None):
    with user.picking(picking):
        user.click(target)
    user.settle()


def test_the_screen_and_the_report_keep_their_rows_until_reloaded(user, folder):
    page = show(user, on_tables(folder), folder / "s.json")
    pd.read_csv(folder / "new.csv")[:33].to_csv(folder / "new.csv", index=False)
    wait_until(lambda: "new.csv changed on disk" in user.reads())
    click(user, "data.new-sample")
    click(user, "data.report", folder / "report.html")
    for text in (page.picture.plot.caption, (folder / "report.html").read_text("utf-8")):
        assert "60 current rows" in text and "33 current rows" not in text
    click(user, "data.reload")
    assert "33 current rows" in page.picture.plot.caption and "on disk" not in user.reads()


def test_the_report_holds_rows_only_when_asked(user, folder):
    show(user, on_tables(folder).changed({"data.view.main": "disputed"}), folder / "s.json")
    click(user, "data.report", folder / "without.html")
    click(user, "data.view.disputed")
    user.click("data.report-rows")
    click(user, "data.report", folder / "with.html")
    listed = [
        "row in file" in (folder / f"{n}.html").read_text("utf-8") for n in ("without", "with")
    ]
    assert listed == [False, True]
    click(user, "data.report", folder / "new.csv")
    assert "already an input" in user.reads() and len(pd.read_csv(folder / "new.csv")) == 60


@pytest.mark.parametrize(("answer", "columns"), [("map-column", 3), ("ignore-column", 2)])
def test_a_renamed_feature_gets_no_verdict_until_the_user_decides(user, folder, answer, columns):
    page = show(user, on_tables(folder), folder / "s.json")
    renamed = pd.read_csv(folder / "new.csv").rename(columns={"dose": "dose_mg"})
    renamed.to_csv(folder / "later.csv", index=False)
    click(user, "data.open-current", folder / "later.csv")
    assert "Is “dose” now “dose_mg”?" in user.reads()
    assert page.plots() == [] and "Alarm" not in user.reads()
    click(user, f"data.{answer}")
    assert f"of {columns} columns changed" in user.reads() and "no verdict" not in user.reads()
    user.press("Ctrl+Z")
    user.settle()
    assert page.plots() == []


def test_files_outside_the_folder_are_asked_about_once(user, folder, tmp_path):
    (tmp_path / "inbox").mkdir()
    page = show(user, on_tables(folder), tmp_path / "inbox" / "s.json")
    assert (
        "read outside its own folder?" in user.reads() and str(folder / "old.csv") in user.reads()
    )
    assert page.plots() == [] and page.preview.grid.cells.header == ()
    click(user, page.request.allow)
    assert page.plots() and not user.window.isWindowModified()
    trust._this_run.clear()
    show(user, on_tables(folder), tmp_path / "inbox" / "another.json")
    assert page.plots() and not page.request.isVisible()


def test_a_missing_table_is_relinked(user, folder):
    (folder / "new.csv").rename(folder / "moved.csv")
    page = show(user, on_tables(folder), folder / "s.json")
    assert "The current table, new.csv, is not at" in user.reads()
    click(user, page.request.choose, folder / "moved.csv")
    user.press("Ctrl+S")
    assert "60 current rows (moved.csv)" in page.picture.plot.caption
    assert open_scenario(folder / "s.json").data.current.path == str(folder / "moved.csv")


@pytest.mark.parametrize(
    ("make", "names"), [(on_tables, ["old.csv", "new.csv"]), (on_events, ["events.csv"])]
)
def test_a_figure_asks_for_its_data(user, folder, make, names):
    scenario = make(folder)
    page = show(user, scenario.for_figure(), folder / "figure.json")
    assert "figure holds no data" in user.reads() and page.plots() == []
    for name in names[:-1]:
        click(user, page.request.choose, folder / name)
    user.drop(folder / names[-1])
    user.settle()
    assert page.plots() and page.settings == scenario.get(scenario.page)
    assert not page.request.isVisible() and not page.problem.isVisible()


def test_typed_fields_take_a_decimal_comma_and_name_what_is_no_number(user, folder):
    changes = {"current.path": "", "label.column": "level", "split.by": "threshold"}
    scenario = on_tables(folder)
    data = scenario.data.changed(changes | {"split.column": "dose"})
    page = show(user, scenario.changed({"data": data}), folder / "s.json")
    user.type("data.split.until", "0,5")
    user.type("data.label.cut", "0,25")
    user.type("data.label.cut", "abc")
    user.settle()
    assert (page.settings.split.until, page.settings.label.cut) == ("0.5", 0.25)
    assert "Cut at: “abc” is not a number." in user.reads()


def test_an_encoding_can_be_named(user, folder):
    text = (folder / "old.csv").read_text("utf-8").replace("dose", "доза")
    (folder / "old.csv").write_bytes(text.encode("cp1251"))
    changes = {"data.current.path": "", "data.view.main": "table"}
    show(user, on_tables(folder).changed(changes), folder / "s.json")
    user.type("data.encoding", "cp1251")
    user.settle()
    assert user.part("data.preview").cells.header[0] == "доза"
