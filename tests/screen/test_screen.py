"""The real process on a real screen. Unlike `grab()`, the screen does not paint by itself."""

import os
from functools import partial
from random import Random

import pytest
from PIL import ImageColor

from core.figures.palette import DARK, LIGHT, Ink
from tests.screen import actions
from tests.screen.desktop import App, desktop, differs, missing_programs, wait_for

ZETA = "detect.shift.zeta"
SCREEN = 1440, 900


@pytest.fixture(scope="module")
def screen(tmp_path_factory):
    if absent := missing_programs():
        reason = f"a real screen needs {', '.join(absent)}: apt install xvfb openbox xdotool"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with desktop(*SCREEN, tmp_path_factory.mktemp("desktop")) as environment:
        yield environment


@pytest.fixture(scope="class")
def app(screen, tmp_path_factory):
    with App(screen, tmp_path_factory.mktemp("home")) as app:
        yield app.ready()
        assert "Traceback" not in app.log.read_text()


def share_of(app, colour):
    return (app.pixels() == ImageColor.getrgb(colour)).all(2).mean()


def go_to(app, page):
    if app.state()["page"] != page:
        actions.change_page(app, page, by_key=True)
    app.settle()


class TestOneWindow:
    def test_it_opens_within_the_screen(self, app):
        left, top, width, height = app.state()["frame"]
        assert min(left, top) >= 0 and left + width <= SCREEN[0] and top + height <= SCREEN[1]
        assert width > 0.8 * SCREEN[0]

    def test_the_picture_follows_a_drag_before_the_button_is_released(self, app):
        start, end = (app.ask("handle", ZETA, value) for value in (3, -3))
        before = app.pixels()
        drag = partial(app.send, "mousemove", *start, "mousedown", 1, "mousemove", *end)
        app.see(drag, lambda state: app.ask("setting", ZETA) < -2.8 and not state["busy"])
        app.send("mouseup", 1)
        assert differs(before, app.pixels())[200:600, 350:1100].mean() > 0.01

    @pytest.mark.parametrize("by_key", [False, True])
    def test_every_page_is_painted(self, app, by_key):
        go_to(app, "detect")
        for page in (*actions.PAGES[1:], "adapt", "detect"):
            actions.change_page(app, page, by_key)

    @pytest.mark.parametrize(
        ("page", "bar", "name"),
        [
            ("detect", "detect.topic", "why"),
            ("adapt", "adapt.view.tab", "events"),
            ("data", "data.view.main", "table"),
        ],
    )
    def test_a_tab_is_painted(self, app, page, bar, name):
        go_to(app, page)
        actions.change_tab(app, bar, name)

    def test_both_themes_reach_the_screen(self, app):
        for palette, other in ((DARK, LIGHT), (LIGHT, DARK)):
            actions.change_theme(app)
            assert share_of(app, palette[Ink.PAPER]) > 0.4 > 0.05 > share_of(app, other[Ink.PAPER])

    def test_random_changes_are_painted(self, app):
        random = Random(0)
        assert {actions.change_anything(app, random)[0] for _ in range(12)} >= {"page", "tab"}

    def test_each_step_of_a_lesson_is_painted(self, app):
        go_to(app, "lessons")
        steps = [step for step, _ in actions.walk_lesson(app, "adapting")]
        assert [step[0] for step in steps[:-1]] == [0, 0, 1, 1, 2, 2, 2]
        assert steps[-2][1] == "RECAP"

    def test_presenting_fills_the_screen_and_a_resized_window_is_painted(self, app):
        go_to(app, "detect")
        whole, area = [0, 0, *SCREEN], app.state()["area"]
        app.see(partial(app.send, "key", "F5"), lambda state: state["area"] == whole)
        app.see(partial(app.send, "key", "Escape"), lambda state: state["area"] == area)
        restore = partial(app.send, "mousemove", 400, 10, "click", "--repeat", 2, "--delay", 30, 1)
        app.see(restore, lambda state: state["area"] != area)
        for size in ([1100, 650], [1250, 700]):
            resize = partial(app.send, "getactivewindow", "windowsize", *size)
            app.see(resize, lambda state, size=size: state["area"][2:] == size)
            app.settle()


def test_work_survives_a_crash_and_closing_asks_about_it(screen, tmp_path):
    with App(screen, tmp_path) as app:
        app.ready().click("handle", ZETA, -3)
        actions.change_theme(app)
        zeta = app.ask("setting", ZETA)
        wait_for(lambda: [*tmp_path.glob("recovery*.json")], "the recovery copy")
    with App(screen, tmp_path) as app:
        assert share_of(app.ready(), DARK[Ink.PAPER]) > 0.4
        restore = partial(app.click, "button", "Restore it")
        app.see(restore, lambda _: app.ask("setting", ZETA) == zeta < 0)
        app.send("key", "alt+F4")
        assert "Save" in wait_for(lambda: app.state()["dialog"], "the question")
        app.click("button", "Discard")
        assert app.process.wait(10) == 0
    assert not [*tmp_path.glob("recovery*")]
