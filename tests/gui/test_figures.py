"""The export preview, and pinning."""

from xml.etree import ElementTree

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gui.export_dialog import PANELS, ExportDialog
from tests.gui.user import LEFT, pause

ZETA = "detect.shift.zeta"
QUICK = {"detectors.running": [], "view.tab": "witness"}


def retype(box, text):
    box.selectAll()
    QTest.keyClicks(box, text)


def pick(card, text):
    card.menu.popup(card.mapToGlobal(card.rect().center()))
    action = next(each for each in card.menu.actions() if each.text().replace("&", "") == text)
    QTest.mouseClick(card.menu, LEFT, pos=card.menu.actionGeometry(action).center())
    pause(1)


def test_the_preview_follows_the_choices_which_reach_the_scenario_and_file(user, window, tmp_path):
    user.start("detect", QUICK)
    user.click(window.export_button)
    dialog = window.findChild(ExportDialog)
    user.choose(dialog.editors["size"], "column")
    user.settle()
    first = dialog.preview.picture.pixmap().toImage()
    assert abs(first.width() / window.screen().physicalDotsPerInch() - 3.4) < 0.03

    low = dialog.editor.axes["x"].ends[0]
    for text, cause in (
        ("99", "low to high, not 99 to"),
        ("two", "needs a number"),
        ("-1,000", "could be -1 or -1000"),
    ):
        retype(low, text)
        assert cause in dialog.problem.text() and not dialog.confirm.isEnabled()
    retype(low, "-1,5")
    retype(dialog.editor.title.box, "<b>Mine")
    QTest.keyClick(dialog.editor.series["Training"][0], Qt.Key.Key_Space)
    user.settle()
    assert dialog.preview.picture.pixmap().toImage() != first and not dialog.problem.text()

    user.choose(dialog.which, PANELS)
    user.click(dialog.panels.toggles["witness"])
    for kind in ("png", "pdf", "svg"):
        user.click(dialog.editors["formats"].toggles[kind])
    with user.picking(tmp_path):
        user.click(dialog.confirm)
    user.settle()
    drawn = {node.text or "" for node in ElementTree.parse(tmp_path / "panels.svg").iter()}
    assert "(a) <b>Mine" in drawn and "Training" not in drawn
    assert sorted(text[:3] for text in drawn if text.startswith("(")) == ["(a)", "(b)"]
    (kept,) = window.session.scenario.figures
    assert (kept.plot, kept.x.low) == ("scene", -1.5)
    user.press("Ctrl+Z")
    assert window.session.scenario.figures == ()


def test_a_pin_stays_through_a_drag_and_never_shows_a_hidden_truth(user, window):
    card = user.start("detect", QUICK).plot_cards()[0]
    pinned = card.plot
    user.press("Ctrl+P")
    user.drag(ZETA, 1.0)
    user.settle()
    assert "Pinned: Slide along the curve = 3 (pale)" in card.view.plot.legend()

    pick(card, "Side by side")
    assert card.pinned_view.isVisible() and card.pinned_view.plot.marks is pinned.marks
    assert "Now: Slide along the curve = 1" in user.reads()
    user.click(window.export_button)
    dialog = window.findChild(ExportDialog)
    assert [len(sheet.panels) for sheet in dialog.sheets()] == [2, 2, 2]
    QTest.keyClick(dialog, Qt.Key.Key_Escape)

    for shown in (False, True):
        user.click(window.reveal)
        assert card.pinned_view.isVisible() == shown
    user.settle()
    pick(card, "Unpin")
    assert card.view.plot is card.plot and not card.pinned_view.isVisible()
