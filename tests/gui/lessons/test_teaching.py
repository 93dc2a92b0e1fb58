import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QWhatsThis

from core.lessons.files import open_lesson
from core.lessons.glossary import entry_for, glossary
from core.scenario import PAGES
from gui.animation_dialog import AnimationDialog
from gui.export_dialog import ExportDialog
from gui.lessons.glossary import Explanation
from gui.lessons.step_dialog import StepDialog
from gui.preferences import remember
from gui.theme import theme
from gui.widgets.parts import parts_of
from gui.widgets.plot_card import PlotCard
from gui.window import MainWindow
from tests.gui.user import LEFT, User, pause, wait_until

QUICK = {"detectors.running": [], "view.tab": "rounds"}


def visible_parts(page):
    return {part.objectName() for part in parts_of(page) if part.isVisible()}


def open_library(user):
    user.window.show()
    user.choose(user.window.tabs, "lessons")
    return user.window.library


def test_the_first_launch_offers_lesson_one_once(user):
    user.window.close()
    remember(welcomed=False)
    for first in (True, False):
        new = User(MainWindow())
        new.window.show()
        assert (
            new.window.greeting.welcome.isVisible() == first
            and new.part("detect.shift.zeta").isEnabled()
        )
        if first:
            new.click(new.window.greeting.lesson_button)
            assert "A classifier at home" in new.reads()
        new.window.close()
        new.settle()
        new.discard()


def test_leaving_a_lesson_gives_back_the_page_and_remembers_the_step(user, window):
    page = user.start("detect", QUICK)
    user.drag("detect.shift.gap", 2.0)
    own, parts = window.session.scenario, visible_parts(page)
    user.click(open_library(user).cards["accuracy"].start)
    user.click(window.classroom.guide.next_button)
    assert "detect.shift.gap" not in visible_parts(page)
    user.click(window.classroom.guide.leave)
    user.settle()
    assert (window.session.scenario, visible_parts(page)) == (own, parts)
    user.press("Ctrl+Z")
    assert page.settings.shift.gap == 0
    user.click(open_library(user).cards["accuracy"].start)
    assert window.classroom.guide.index == 1


def test_a_clicker_steps_through_a_lesson_in_presenter_mode(user, window):
    user.start("detect", QUICK)
    user.click(open_library(user).cards["accuracy"].start)
    tutor = window.classroom.guide
    user.press("F5")
    pause(20)
    assert window.isFullScreen() and theme.scale > 1
    for key in ("PgDown", "Right", "PgDown"):
        user.press(key)
    assert (tutor.index, window.page.settings.shift.zeta) == (1, 1.0)
    user.press("PgUp")
    assert (tutor.index, window.page.settings.shift.zeta) == (1, 0.0)
    user.press("Left")
    assert tutor.index == 0
    user.press("Esc")
    assert not window.isFullScreen() and theme.scale == 1


@pytest.mark.parametrize("page", ["detect", "adapt"])
def test_a_mystery_hides_its_truth_until_it_is_answered(user, window, page):
    library = open_library(user)
    library.number.selectAll()
    QTest.keyClicks(library.number, "4711")
    user.click(library.mysteries[page])
    guide = window.classroom.guide
    wait_until(lambda: guide.mystery)
    user.settle()
    assert not [name for name in visible_parts(window.page) if "shift." in name or "offset" in name]
    user.press("Ctrl+T")
    user.click(window.export_button)
    assert not window.session.scenario.reveal_truth and not window.findChild(ExportDialog)
    main = next(card for card in window.page.plot_cards() if card.headline)
    assert main.plot.title not in user.reads()

    for number, question in enumerate(guide.mystery.questions):
        place = question.options.index(question.answer) - (number == 2)
        user.click(guide.options.group.buttons()[place])
        user.click(guide.next_button)
    assert "2 of 3 right" in user.reads() and window.session.scenario.reveal_truth
    wrong = f"You said “{question.options[place]}”. The right answer is “{question.answer}”."
    assert f"✗ Where is it? {wrong}" in user.reads()
    user.settle()
    assert main.title.text() == main.plot.title


def test_a_teacher_saves_a_view_as_a_step_and_opens_the_lesson(user, window, tmp_path):
    user.start("detect", QUICK | {"shift.gap": 1.5})
    with user.picking(tmp_path / "mine.toml"):
        user.press("Ctrl+L")
        dialog = window.findChild(StepDialog)
        QTest.keyClicks(dialog.title, "<b>Gap</b>")
        user.click(dialog.confirm)
        assert open_lesson(tmp_path / "mine.toml").steps[0].scene.before == window.session.scenario
        user.click(open_library(user).open_file)
    assert "<b>Gap</b>" in user.reads()


def test_a_handout_is_saved_from_the_library(user, window, tmp_path):
    library = open_library(user)
    with user.picking(tmp_path / "handout.html"):
        user.click(library.cards["accuracy"].handout)
        user.click(
            next(b for b in window.findChild(QMessageBox).buttons() if b.text() == "With answers")
        )
    wait_until((tmp_path / "handout.html").exists)
    assert "☒ Still small" in (tmp_path / "handout.html").read_text("utf-8")


def test_a_sliders_sweep_is_saved_as_a_gif(user, window, tmp_path):
    user.start("detect", QUICK)
    window.plot_actions.animate()
    dialog = window.findChild(AnimationDialog)
    user.type(dialog.frames, 3)
    with user.picking(tmp_path / "sweep.gif"):
        user.click(dialog.confirm)
    user.settle()
    assert Image.open(tmp_path / "sweep.gif").n_frames == 3


def test_explain_works_inside_a_plot(user, window):
    page = user.start("detect", QUICK)
    user.click(window.explain_button)
    QTest.mouseClick(page.scene.view.viewport(), LEFT)
    user.settle()
    assert glossary()["world"].meaning in user.reads()
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Escape)


def test_explain_shows_a_numbers_formula_and_source(user, window):
    user.start("detect", QUICK)
    user.click(window.explain_button)
    assert QWhatsThis.inWhatsThisMode()
    QTest.mouseClick(user.part("detect.true-error").before, LEFT, pos=QPoint(3, 3))
    user.settle()
    popup = window.findChild(Explanation)
    assert (
        glossary()["true-error"].source in user.reads() and not popup.formulas[0].pixmap().isNull()
    )
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Escape)
    assert not QWhatsThis.inWhatsThisMode()


@pytest.mark.parametrize("name", PAGES)
def test_every_plot_and_number_has_an_explanation(user, window, name):
    page = user.start(name, {"test.batch_size": 10} if name == "detect" else {})
    explained = [*page.findChildren(PlotCard), *parts_of(page.verdict_panel)]
    assert len(explained) > 5
    assert [
        part.objectName()
        for part in explained
        if part.isVisible() and not entry_for(name, part.objectName())
    ] == []


def test_a_click_on_a_node_in_a_lesson_shows_it_and_the_way_back(user, window):
    user.click(open_library(user).cards["one-sensor"].start)
    wait_until(window.page.plots)
    assert "adapt.view.tab" not in visible_parts(window.page)
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Return):
        QTest.keyClick(user.part("network").view, key)
    user.settle()
    pause(20)
    assert {"close-up", "adapt.view.tab"} <= visible_parts(window.page)


def test_saving_in_a_lesson_never_touches_the_users_own_file(user, window, tmp_path):
    user.start("detect", QUICK)
    with user.picking(tmp_path / "own.json"):
        user.press("Ctrl+S")
    own = (tmp_path / "own.json").read_bytes()
    user.click(open_library(user).cards["accuracy"].start)
    with user.picking(tmp_path / "step.json"):
        user.press("Ctrl+S")
    assert (tmp_path / "own.json").read_bytes() == own
    assert (tmp_path / "step.json").read_bytes() == window.session.scenario.to_bytes() != own
