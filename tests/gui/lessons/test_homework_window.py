from unittest import mock

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from core.homework.papers import HomeworkKey
from gui.export_dialog import ExportDialog
from gui.lessons.homework_dialog import HomeworkDialog
from gui.widgets.pinboard import Pinboard
from gui.widgets.plot_card import PlotCard
from tests.gui.lessons.test_teaching import open_library
from tests.gui.user import wait_until


def choose(user, answer):
    buttons = user.window.homework.options.group.buttons()
    user.click(next(each for each in buttons if each.accessibleName() == answer))


def test_homework_is_made_answered_and_marked_in_the_window(user, window, tmp_path):
    (roster := tmp_path / "class.txt").write_text("Ann\nBo")
    (hand_ins := tmp_path / "in").mkdir()
    library = open_library(user)
    user.click(library.make_or_mark)
    dialog = window.findChild(HomeworkDialog)
    QTest.keyClicks(dialog.secret, "a secret")
    QTest.keyClicks(dialog.week, "Week 1")
    with user.answering(opened=lambda _: roster, saved=lambda _: tmp_path):
        user.click(dialog.make_button)
    wait_until(lambda: not dialog.lane.busy)
    assert "2 assignments" in dialog.outcome.toPlainText()
    dialog.close()

    key, paper = tmp_path / "key.json", tmp_path / "assignments" / "week-1-Ann.json"
    right = [answer for own in HomeworkKey.read(key).students[0].answers for answer in own]
    user.drop(key)
    assert "a lecturer's key, not an assignment" in user.reads()
    with user.picking(paper):
        user.click(library.open_homework)
    choose(user, "Yes" if right[0] == "No" else "No")
    user.click(window.homework.next_button)
    choose(user, right[1])
    user.click(window.export_button)
    assert not window.findChild(ExportDialog) and not window.reveal.isVisible()
    user.click(window.homework.leave)
    assert library.isVisible() and window.reveal.isVisible()

    user.choose(window.tabs, "detect")
    window.page.change({"detectors.running": [], "view.tab": "rounds"})
    user.settle()
    user.press("Ctrl+P")
    assert window.findChild(Pinboard).pin
    user.drop(paper)
    sheet = window.homework
    cards = sheet.findChildren(PlotCard)
    assert cards and all(card.view.plot is card.plot and not card.pinned_view for card in cards)
    assert "2 of 9 answered" in user.reads() and "Where is it?" in sheet.question.words
    user.click(sheet.back_button)
    assert sheet.options.choice == right[1]
    user.click(sheet.back_button)
    for answer in right[:-1]:
        choose(user, answer)
        user.click(sheet.next_button)
    before = paper.read_bytes()
    for path in (paper, hand_ins / "ann.json"):
        with user.picking(path), user.replying("Save anyway") as asked:
            user.click(sheet.save_button)
    assert asked == ["You have not answered 1 of the 9 questions."] and paper.read_bytes() == before

    user.click(sheet.leave)
    user.click(library.make_or_mark)
    dialog = next(each for each in window.findChildren(HomeworkDialog) if each.isVisible())
    folder = mock.patch.object(QFileDialog, "getExistingDirectory", lambda *_: str(hand_ins))
    with user.answering(opened=lambda _: key, saved=lambda _: tmp_path / "marks.csv"), folder:
        user.click(dialog.mark_button)
    wait_until(lambda: not dialog.lane.busy)
    assert "Marked 1 of 2 students" in dialog.outcome.toPlainText()
    assert "Ann,marked,8,9" in (tmp_path / "marks.csv").read_text("utf-8")
    dialog.close()
