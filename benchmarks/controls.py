"""The longest stall of the UI thread after every control that is not a slider, once warm."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QAbstractButton, QComboBox, QDialog, QTabBar, QToolButton
from shiboken6 import isValid

from benchmarks.driving import Pulse, each_view, foreground
from core.commands.common import table
from core.lessons.shipped import shipped_files
from core.scenario import PAGES, Scenario
from gui.lessons.glossary import show_glossary
from gui.widgets.parts import lineage_of
from tests.gui.user import User, pause

LISTED = 25
Action = Callable[[], object]


def controls(user: User, folder: Path, only: str = "") -> None:
    """Each is used twice while the page's sweeps run, and timed the second time."""
    stalls: dict[str, float] = {}
    with user.answering(opened=lambda _: "", saved=lambda suffix: folder / f"saved{suffix}"):
        for page in PAGES:
            for view in each_view(user, Scenario(page=page), only):
                for name, find in _of_the_page(user):
                    if name not in stalls and only in name:
                        stalls[name] = _warm_stall(user, view, find)
            for name, steps in _of_the_window(user, page):
                if only in name:
                    stalls[name] = _warm_stall(user, Scenario(page=page), partial(list, steps))
    worst = sorted(stalls.items(), key=lambda pair: -pair[1])[:LISTED]
    print(f"\nThe slowest of {len(stalls)} controls")
    print(table(("control", "stall, ms"), [(n, f"{1000 * s:.0f}") for n, s in worst]), flush=True)


def _warm_stall(user: User, view: Scenario, find: Callable[[], list[Action]]) -> float:
    for _warm in range(2):
        user.window.session.show(view)
        user.settle(foreground(user))
        pause(30)
        pulse = Pulse()
        for step in find():
            step()
            user.settle(foreground(user))
            pause(60)
        longest = pulse.longest
        for dialog in user.window.findChildren(QDialog):
            dialog.reject()
    return longest


def _of_the_page(user: User) -> Iterator[tuple[str, Callable[[], list[Action]]]]:
    """Pages rebuild some controls, so each is looked up again when it is needed."""

    def by_name() -> dict[str, list[Action]]:
        found: dict[str, list[Action]] = {}
        for button in user.reachable(QAbstractButton):
            if not isinstance(button, QToolButton):
                found[f"{_part(button)}: {button.accessibleName() or button.text()}"] = [
                    button.click
                ]
        for box in user.reachable(QComboBox):
            found[_part(box)] = [partial(_choose, box, i) for i in range(min(box.count(), 4))]
        for tabs in user.reachable(QTabBar):
            for place in range(tabs.count()):
                found[f"{_part(tabs)}: {tabs.tabText(place)}"] = [
                    partial(tabs.setCurrentIndex, place)
                ]
        return found

    for name in by_name():
        yield name, lambda name=name: by_name().get(name, [])


def _part(widget: QAbstractButton | QComboBox | QTabBar) -> str:
    names = (each.objectName() for each in lineage_of(widget) if each.property("part"))
    return next(names, "")


def _choose(box: QComboBox, place: int) -> None:
    if isValid(box):
        box.setCurrentIndex(place)
        box.activated.emit(place)


def _of_the_window(user: User, page: str) -> Iterator[tuple[str, list[Action]]]:
    window = user.window
    classroom, history = window.classroom, window.session.history
    lesson = shipped_files()["one-sensor" if page == "adapt" else "rivals"]
    actions: dict[str, list[Action]] = {
        "page": [partial(window.go_to, name) for name in window.tabs.names if name != page],
        "theme": [partial(window.set_theme, name) for name in ("dark", "light")],
        "presenter mode": [classroom.presenter.toggle] * 2,
        "truth, undo, redo": [window.reveal.click, history.undo, history.redo],
        "save": [window.files.save_as],
        "export dialog": [window.plot_actions.export],
        "animation dialog": [window.plot_actions.animate],
        "copy": [window.plot_actions.copy, user.settle],
        "enlarge": [lambda: window.page.plot_cards()[0].enlarge()],
        "glossary": [partial(show_glossary, window)],
        "lesson": [
            partial(classroom.start_lesson, lesson),
            *[lambda: classroom.guide and classroom.guide.forward()] * 6,
            classroom.end,
        ],
    }
    for name, steps in actions.items():
        yield f"{name}, from {page}", steps
        window.go_to(page)
