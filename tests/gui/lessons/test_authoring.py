"""Writing a step in the window."""

import pytest
from PySide6.QtTest import QTest

from core.lessons.files import open_lesson
from gui.lessons.step_dialog import StepDialog
from tests.gui.user import wait_until


@pytest.fixture
def dialog(user, window):
    user.start("detect", {"detectors.running": [], "view.tab": "rounds", "shift.zeta": 0.0})
    window.classroom.teacher_files.ask_step()
    dialog = window.findChild(StepDialog)
    wait_until(dialog.isVisible)
    QTest.keyClicks(dialog.title, "Far away")
    return dialog


def test_a_step_with_maths_a_question_and_a_move_is_previewed_and_saved(user, dialog, tmp_path):
    QTest.keyClicks(dialog.text, r"The rate is $\frac{k}{m} \le 1$, for $5 or $6.")
    QTest.keyClicks(dialog.question, "Does it rise?")
    dialog.options.setPlainText("No\n* Yes")
    user.choose(dialog.moved, "shift.zeta")
    QTest.keyClicks(dialog.explain, "It is {error}.")
    text, _, prompt, explanation = dialog.shown
    wait_until(lambda: "%" in explanation.words and "<img" in text.text())
    assert text.text().count("<img") == 1 and "$5 or $6" in text.text()
    assert prompt.words.endswith("to 6.")
    with user.picking(tmp_path / "mine.toml"):
        user.click(dialog.confirm)
    (step,) = open_lesson(tmp_path / "mine.toml").steps
    assert (step.fields.options, step.fields.answer) == (("No", "Yes"), "Yes")
    assert (step.scene.before.detect.shift.zeta, step.scene.after.detect.shift.zeta) == (0, 6)


@pytest.mark.parametrize(
    "editor, typed, cause",
    [
        ("text", r"$\nosuch$", "cannot be typeset"),
        ("explain", "{gremlins}", "not a number of this page"),
        ("title", "$x$", "cannot hold maths"),
        ("options", "Yes", "Begin the right prediction"),
    ],
)
def test_a_mistake_is_named_and_the_words_are_kept(user, dialog, tmp_path, editor, typed, cause):
    QTest.keyClicks(getattr(dialog, editor), typed)
    wait_until(lambda: cause in dialog.problem.text())
    with user.picking(tmp_path / "mine.toml"):
        user.click(dialog.confirm)
    assert dialog.isVisible() and not (tmp_path / "mine.toml").exists()
