"""The menu bar, with the platform's own shortcuts."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from gui import dialogs
from gui.lessons.glossary import show_glossary
from gui.preferences import THEMES, recall, remember

if TYPE_CHECKING:
    from gui.window import MainWindow

Keys = QKeySequence.StandardKey

_KEYS_HELP = """\
Sliders: arrow keys take a step, Page Up and Page Down a stride, Home and End go to the ends. \
Double-click to reset, or type a value.

Plots: the wheel or + and − zoom, dragging or the arrow keys pan, a double-click or 0 resets. \
Hover for values. Right-click, or use •••, to enlarge, copy and export.

The network: arrow keys go from node to node, Enter picks one, Shift with an arrow pans.

Tab and Shift+Tab move between controls."""


def build_menus(window: "MainWindow") -> None:
    bar = window.menuBar()
    _file_menu(window, bar.addMenu("&File"))
    _edit_menu(window, bar.addMenu("&Edit"))
    _view_menu(window, bar.addMenu("&View"))
    _teach_menu(window, bar.addMenu("&Teach"))
    _help_menu(window, bar.addMenu("&Help"))


def _file_menu(window: "MainWindow", menu: QMenu) -> None:
    menu.addAction("&Open…", Keys.Open, window.ask_open)
    recent = menu.addMenu("Open &recent")
    recent.aboutToShow.connect(lambda: _list_recent(window, recent))
    menu.addAction("&Save", Keys.Save, window.files.save)
    menu.addAction("Save &as…", QKeySequence("Ctrl+Shift+S"), window.files.save_as)
    menu.addSeparator()
    menu.addAction("&Export…", QKeySequence("Ctrl+E"), lambda: window.plot_actions.export())
    menu.addAction("Export an a&nimation…", window.plot_actions.animate)
    menu.addSeparator()
    menu.addAction("&Quit", QKeySequence("Ctrl+Q"), window.close).setMenuRole(
        QAction.MenuRole.QuitRole
    )


def _list_recent(window: "MainWindow", menu: QMenu) -> None:
    menu.clear()
    for name in recall().recent:
        menu.addAction(name.replace("&", "&&"), partial(window.open_files, [Path(name)]))
    if menu.isEmpty():
        menu.addAction("No recent files").setEnabled(False)


def _edit_menu(window: "MainWindow", menu: QMenu) -> None:
    history = window.session.history
    undo, redo = history.createUndoAction(menu, "&Undo"), history.createRedoAction(menu, "&Redo")
    undo.setShortcuts(Keys.Undo)
    redo.setShortcuts(list({*QKeySequence.keyBindings(Keys.Redo), QKeySequence("Ctrl+Shift+Z")}))
    menu.addActions([undo, redo])
    menu.addSeparator()
    menu.addAction("&Copy plot", Keys.Copy, lambda: window.plot_actions.copy())


def _view_menu(window: "MainWindow", menu: QMenu) -> None:
    session = window.session
    for number, (name, title) in enumerate(window.tabs.options.items(), 1):
        menu.addAction(title, QKeySequence(f"Ctrl+{number}"), partial(window.go_to, name))
    menu.addSeparator()
    menu.addAction("Reveal or hide the &truth", QKeySequence("Ctrl+T"), window.reveal.click)
    themes = QActionGroup(session)
    submenu = menu.addMenu("T&heme")
    for name, title in THEMES.items():
        action = submenu.addAction(title, partial(_choose_theme, window, name))
        action.setCheckable(True)
        action.setChecked(name == recall().theme)
        themes.addAction(action)


def _choose_theme(window: "MainWindow", name: str) -> None:
    remember(theme=name)
    window.set_theme(name)


def _teach_menu(window: "MainWindow", menu: QMenu) -> None:
    teacher_files = window.classroom.teacher_files
    menu.addAction("&Presenter mode", QKeySequence("F5"), window.classroom.presenter.toggle)
    menu.addSeparator()
    menu.addAction("&Open a lesson file…", teacher_files.ask_open_lesson)
    menu.addAction("&Save this view as a step…", QKeySequence("Ctrl+L"), teacher_files.ask_step)
    handout = menu.addAction("Export this lesson's &handout…", teacher_files.ask_current_handout)
    menu.aboutToShow.connect(lambda: handout.setEnabled(window.classroom.lesson_file is not None))


def _help_menu(window: "MainWindow", menu: QMenu) -> None:
    menu.addAction("&Explain this", QKeySequence("F1"), window.plot_actions.explain_focus)
    menu.addAction("&Glossary", lambda: show_glossary(window))
    menu.addAction(
        "&Mouse and keys", lambda: dialogs.message(window, "Mouse and keys", _KEYS_HELP).show()
    )
    about = menu.addAction("&About Shift Lab", lambda: dialogs.show_about(window))
    about.setMenuRole(QAction.MenuRole.AboutRole)
