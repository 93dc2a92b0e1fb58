"""Every lesson, from start to end, through real input."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QWidget

from core.lessons.shipped import shipped_files
from gui.lessons.tutor import Beat
from gui.preferences import recall
from gui.widgets.slider import NumberSlider
from tests.gui.user import pause, wait_until


def settle(user):
    wait_until(lambda: not user.window.page.lanes[0].busy)
    pause(50)
    user.settle()


def make_the_move(user, tutor):
    """Work whatever the lesson points at."""
    (pointer,) = user.window.findChildren(QWidget, "pointer")
    target, goal = pointer.parentWidget(), tutor.step.fields.move.to
    assert target.isVisible()
    if isinstance(target, NumberSlider):
        onwards = Qt.Key.Key_Right if goal > target.value() else Qt.Key.Key_Left
        user.drag(target, goal, moves=1)
        while not tutor.step.is_reached_in(user.window.session.scenario):
            QTest.keyClick(target.track, onwards)
    elif isinstance(target, QAbstractButton):
        user.click(target)
    else:
        user.choose(target, goal)
    wait_until(lambda: tutor.beat is Beat.EXPLAINING, 10)


@pytest.mark.parametrize("name", shipped_files())
def test_a_student_walks_the_lesson(user, window, name):
    window.show()
    user.choose(window.tabs, "lessons")
    user.click(window.library.cards[name].start)
    tutor = window.classroom.guide
    for index, step in enumerate(tutor.lesson.steps):
        fields = step.fields
        settle(user)
        assert (tutor.index, window.session.scenario) == (index, step.scene.before)
        for card in window.page.plot_cards():
            if card.headline and fields.question:
                assert card.plot.title not in user.reads().splitlines()
        if fields.options:
            user.click(tutor.options.group.buttons()[fields.options.index(fields.answer)])
        if fields.move:
            make_the_move(user, tutor)
        elif fields.question:
            user.click(tutor.next_button)
        settle(user)

        assert window.session.scenario == step.scene.after
        assert ("As you predicted" in user.reads()) == bool(fields.options)
        assert bool(tutor.explanation.words) == bool(fields.explain)
        assert "…" not in tutor.explanation.words + tutor.text.words
        for part in step.show:
            found = [
                *window.findChildren(QWidget, part),
                *window.findChildren(QWidget, f"{window.page.name}.{part}"),
            ]
            assert any(widget.isVisible() for widget in found), part
        assert {plot.name for plot in window.page.plots()} <= set(step.show)
        assert not any(lane.error for lane in window.page.lanes)
        assert window.size().toTuple() == (1280, 720)
        assert tutor.text.isVisible() and tutor.question.isVisible() == bool(fields.question)
        assert "What do you expect?" not in user.reads()
        user.click(tutor.next_button)

    assert tutor.beat is Beat.RECAP and tutor.lesson.recap[-1] in tutor.explanation.words
    user.click(tutor.next_button)
    assert window.library.isVisible() and "✓ Done" in user.reads()
    assert recall().progress == {name: len(tutor.lesson.steps)}
