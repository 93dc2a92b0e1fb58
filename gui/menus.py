"""The menu bar, with the platform's own shortcuts."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from core.lessons.shipped import SUFFIX as LESSON_SUFFIX
from gui import dialogs
from gui.lessons.classroom import Classroom
from gui.lessons.glossary import show_glossary
from gui.plot_actions import PlotActions
from gui.preferences import THEMES, recall, remember
from gui.scenario_files import SCENARIO_SUFFIXES, ScenarioFiles
from gui.shell import Shell
from gui.widgets.choices import Tabs, Toggle

Keys = QKeySequence.StandardKey

_KEYS_HELP = """\
Sliders: arrow keys take a step, Page Up and Page Down a stride, Home and End go to the ends. \
Double-click to reset, or type a value.

Plots: the wheel or + and − zoom, dragging or the arrow keys pan, a double-click or 0 resets. \
Hover for values. Right-click, or use •••, to enlarge, pin, copy and export.

The network: arrow keys go from node to node, Enter picks one, Shift with an arrow pans.

Tab and Shift+Tab move between controls."""


def build_menus(
    shell: Shell,
    files: ScenarioFiles,
    plots: PlotActions,
    classroom: Classroom,
    pages: Tabs,
    reveal: Toggle,
) -> None:
    bar = shell.menuBar()
    _file_menu(bar.addMenu("&File"), shell, files, plots)
    _edit_menu(bar.addMenu("&Edit"), shell, plots)
    _view_menu(bar.addMenu("&View"), shell, pages, reveal, plots)
    _teach_menu(bar.addMenu("&Teach"), classroom)
    _help_menu(bar.addMenu("&Help"), shell.window(), plots)


def _file_menu(menu: QMenu, shell: Shell, files: ScenarioFiles, plots: PlotActions) -> None:
    menu.addAction("&Open…", Keys.Open, lambda: _ask_open(shell))
    recent = menu.addMenu("Open &recent")
    recent.aboutToShow.connect(lambda: _list_recent(recent, shell))
    menu.addAction("&Save", Keys.Save, files.save)
    menu.addAction("Save &as…", QKeySequence("Ctrl+Shift+S"), files.save_as)
    menu.addSeparator()
    menu.addAction("&Export…", QKeySequence("Ctrl+E"), lambda: plots.export())
    menu.addAction("Export an a&nimation…", plots.animate)
    menu.addSeparator()
    leave = menu.addAction("&Quit", QKeySequence("Ctrl+Q"), shell.window().close)
    leave.setMenuRole(QAction.MenuRole.QuitRole)


def _ask_open(shell: Shell) -> None:
    kinds = "Scenarios, lessons and exported figures", (*SCENARIO_SUFFIXES, LESSON_SUFFIX)
    if path := dialogs.ask_open(shell.window(), "Open", *kinds):
        shell.open_files([path])


def _list_recent(menu: QMenu, shell: Shell) -> None:
    menu.clear()
    for name in recall().recent:
        menu.addAction(name.replace("&", "&&"), partial(shell.open_files, [Path(name)]))
    if menu.isEmpty():
        menu.addAction("No recent files").setEnabled(False)


def _edit_menu(menu: QMenu, shell: Shell, plots: PlotActions) -> None:
    history = shell.session.history
    undo, redo = history.createUndoAction(menu, "&Undo"), history.createRedoAction(menu, "&Redo")
    undo.setShortcuts(Keys.Undo)
    redo.setShortcuts(list({*QKeySequence.keyBindings(Keys.Redo), QKeySequence("Ctrl+Shift+Z")}))
    menu.addActions([undo, redo])
    menu.addSeparator()
    menu.addAction("&Copy plot", Keys.Copy, lambda: plots.copy())


def _view_menu(menu: QMenu, shell: Shell, pages: Tabs, reveal: Toggle, plots: PlotActions) -> None:
    for number, (name, title) in enumerate(pages.options.items(), 1):
        menu.addAction(title, QKeySequence(f"Ctrl+{number}"), partial(shell.go_to, name))
    menu.addSeparator()
    menu.addAction("Reveal or hide the &truth", QKeySequence("Ctrl+T"), reveal.click)
    menu.addSeparator()
    plots.add_pin_actions(menu, "Ctrl+P")
    menu.addSeparator()
    themes = QActionGroup(shell.session)
    submenu = menu.addMenu("T&heme")
    for name, title in THEMES.items():
        action = submenu.addAction(title, partial(_choose_theme, shell, name))
        action.setCheckable(True)
        action.setChecked(name == recall().theme)
        themes.addAction(action)


def _choose_theme(shell: Shell, name: str) -> None:
    remember(theme=name)
    shell.set_theme(name)


def _teach_menu(menu: QMenu, classroom: Classroom) -> None:
    files = classroom.teacher_files
    menu.addAction("&Presenter mode", QKeySequence("F5"), classroom.presenter.toggle)
    menu.addSeparator()
    menu.addAction("&Open a lesson file…", files.ask_open_lesson)
    menu.addAction("&Add this view as a step…", QKeySequence("Ctrl+L"), files.ask_step)
    handout = menu.addAction("Export this lesson's &handout…", classroom.ask_handout)
    menu.aboutToShow.connect(lambda: handout.setEnabled(classroom.lesson_file is not None))


def _help_menu(menu: QMenu, window: QWidget, plots: PlotActions) -> None:
    menu.addAction("&Explain this", QKeySequence("F1"), plots.explain_focus)
    menu.addAction("&Glossary", lambda: show_glossary(window))
    menu.addAction(
        "&Mouse and keys", lambda: dialogs.message(window, "Mouse and keys", _KEYS_HELP).show()
    )
    about = menu.addAction("&About Shift Lab", lambda: dialogs.show_about(window))
    about.setMenuRole(QAction.MenuRole.AboutRole)
