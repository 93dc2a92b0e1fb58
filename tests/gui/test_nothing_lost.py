"""Work is never dropped, and no file is written over, without the user's word."""

from threading import Event

import pytest
from PySide6.QtTest import QTest

from core.scenario import FORMAT, Scenario, open_scenario, save_scenario
from gui.export_dialog import ExportDialog
from gui.lessons.teacher_files import StepDialog
from gui.preferences import home
from gui.window import MainWindow
from tests.gui.user import User, wait_until

EVENTS = "adapt.events"


def with_events(count):
    return Scenario(page="adapt").changed({EVENTS: count})


@pytest.fixture
def files(user, tmp_path):
    """Two scenarios, of which the first is open."""
    for name, count in (("a.json", 11), ("b.json", 22)):
        save_scenario(with_events(count), tmp_path / name)
    user.window.open_files([tmp_path / "a.json"])
    user.start("adapt")
    return tmp_path / "a.json", tmp_path / "b.json"


@pytest.fixture
def another_window(window):
    users = []

    def start():
        users.append(user := User(MainWindow()))
        user.window.go_to("adapt")
        user.window.show()
        return user

    yield start
    for user in users:
        with user.replying("Discard"):
            user.window.close()
        user.settle()
        user.discard()


def copies():
    return sorted(open_scenario(file).get(EVENTS) for file in home().glob("recovery*.json"))


def test_undo_never_crosses_into_another_document(user, window, files):
    a, b = files
    user.type(EVENTS, 12)
    user.press("Ctrl+S")
    user.drop(b)
    for keys in ("Ctrl+Z", "Ctrl+Z", "Ctrl+S"):
        user.press(keys)
    assert (open_scenario(a), open_scenario(b)) == (with_events(12), with_events(22))


@pytest.mark.parametrize(
    ("answer", "shown", "stored"), [("Cancel", 12, 11), ("Discard", 22, 11), ("Save", 22, 12)]
)
def test_opening_asks_about_changes(user, window, files, answer, shown, stored):
    user.type(EVENTS, 12)
    with user.replying(answer) as asked:
        user.drop(files[1])
    assert asked == ["Save the changes to a.json?"]
    assert (window.page.settings.events, open_scenario(files[0]).get(EVENTS)) == (shown, stored)


def test_quitting_asks_about_work_that_has_no_file_but_not_about_tabs(user, window, tmp_path):
    user.start("adapt")
    user.choose("adapt.view.tab", "events")
    assert not window.isWindowModified()
    user.type(EVENTS, 12)
    with user.replying("Cancel") as asked:
        user.press("Ctrl+Q")
    assert asked and window.isVisible()
    with user.replying("Save"), user.picking(tmp_path / "no" / "folder.json"):
        user.press("Ctrl+Q")
    assert window.isVisible() and "Nothing was saved" in user.reads()
    with user.replying("Save"), user.picking(tmp_path / "mine.json"):
        user.press("Ctrl+Q")
    assert not window.isVisible() and open_scenario(tmp_path / "mine.json").get(EVENTS) == 12


def test_each_window_keeps_its_own_copy_until_it_is_saved(user, files, another_window):
    user.type(EVENTS, 12)
    wait_until(lambda: copies() == [12])
    second = another_window()
    assert "did not close properly" not in second.reads()
    second.type(EVENTS, 13)
    wait_until(lambda: copies() == [12, 13])
    user.press("Ctrl+S")
    assert copies() == [13]


def test_saving_over_another_windows_changes_asks(user, files):
    user.type(EVENTS, 12)
    save_scenario(with_events(133), files[0])
    for answer, stored in (("Cancel", 133), ("Replace it", 12)):
        with user.replying(answer) as asked:
            user.press("Ctrl+S")
        assert "another window" in asked[0] and open_scenario(files[0]).get(EVENTS) == stored


def test_copies_from_crashes_stay_until_each_is_answered(window, another_window):
    save_scenario(with_events(41), home() / "recovery.json")
    save_scenario(with_events(42), home() / "recovery-1.json")
    (home() / "recovery-2.json").write_text("{")
    ignoring = another_window()
    assert "did not close properly" in ignoring.reads() and "recovery-2.damaged" in ignoring.reads()
    ignoring.type(EVENTS, 43)
    wait_until(lambda: copies() == [41, 42, 43])
    with ignoring.replying("Discard"):
        ignoring.window.close()
    assert copies() == [41, 42]

    user = another_window()
    user.click(user.window.greeting.restore_button)
    restored = user.window.page.settings.events
    assert user.window.isWindowModified() and copies() == [41, 42]
    user.click(user.window.greeting.discard_button)
    assert copies() == [restored] and "did not close properly" not in user.reads()


@pytest.mark.parametrize("fails", [False, True])
def test_quitting_during_an_export_lets_it_finish(user, window, tmp_path, fails):
    def write(path):
        go_on.wait(30)
        path.write_text("whole")
        return path

    user.start("adapt")
    go_on, file = Event(), tmp_path / ("nowhere" * fails) / "slow.txt"
    window.exporter.write(write, file)
    for answer in ("Cancel", "Finish, then quit"):
        with user.replying(answer) as asked:
            user.press("Ctrl+Q")
        assert asked == ["A file is still being written."] and window.isVisible()
    go_on.set()
    wait_until(lambda: window.problem.isVisible() if fails else not window.isVisible())
    assert window.isVisible() == fails != file.exists()


def test_no_dialog_writes_over_what_was_opened(user, window, tmp_path):
    user.start("adapt")
    with user.picking(network := tmp_path / "net.json"):
        user.click("adapt.save-network")
    user.click(window.export_button)
    with user.picking(tmp_path):
        user.click(window.findChild(ExportDialog).confirm)
    user.settle()
    for file in (tmp_path / "network.png", network):
        user.drop(file)
        user.settle()
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for act, target in (
        (lambda: user.click("adapt.save-network"), network),
        (lambda: user.press("Ctrl+S"), network),
        (lambda: user.click(window.findChildren(ExportDialog)[-1].confirm), tmp_path),
    ):
        if target is tmp_path:
            user.click(window.export_button)
        window.problem.hide()
        with user.picking(target), user.replying("Replace"):
            act()
        user.settle()
        assert "already an input" in user.reads()
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_the_network_that_a_scenario_names_is_an_input(user, window, tmp_path):
    user.start("adapt")
    with user.picking(network := tmp_path / "net.json"):
        user.click("adapt.save-network")
    user.settle()
    before, fields = network.read_bytes(), {"page": "adapt", "adapt": {"network": "net.json"}}
    (tmp_path / "own.json").write_bytes(FORMAT.dump(fields))
    user.drop(tmp_path / "own.json")
    with user.picking(network), user.replying("Replace"):
        user.press("Ctrl+Shift+S")
    assert "already an input" in user.reads()
    assert network.read_bytes() == before


def test_undo_and_export_work_from_a_box_and_saving_takes_what_was_typed(user, window, files):
    user.type(EVENTS, 12)
    user.press("Ctrl+Z")
    assert window.page.settings.events == 11
    (box := user.part(EVENTS).box).selectAll()
    QTest.keyClicks(box, "14")
    user.press("Ctrl+S")
    assert open_scenario(files[0]).get(EVENTS) == 14
    user.settle()
    user.press("Ctrl+E")
    assert window.findChild(ExportDialog).isVisible()


def test_a_lesson_outlasts_a_cancelled_quit(user, window, files):
    user.type(EVENTS, 12)
    window.classroom.start_first_lesson()
    with user.replying("Cancel"):
        assert not window.close()
    assert window.classroom.guide
    with user.replying("Save"):
        assert window.close()
    assert open_scenario(files[0]) == with_events(12)


def test_a_steps_text_stays_if_no_file_is_chosen(user, window):
    user.start("adapt")
    user.press("Ctrl+L")
    dialog = window.findChild(StepDialog)
    dialog.text.setPlainText("An hour's writing")
    with user.picking(home() / "nowhere" / "lesson.toml"):
        user.click(dialog.confirm)
    assert dialog.isVisible() and dialog.text.toPlainText() == "An hour's writing"
    dialog.reject()
