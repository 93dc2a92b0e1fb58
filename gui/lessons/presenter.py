"""Presenter mode: full screen, large type, and the keys that a clicker sends."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence, QShortcut

from gui.shell import Shell
from gui.theme import theme

SCALE = 1.3


class Presenter(QObject):
    def __init__(self, shell: Shell, forward: Callable[[], None], back: Callable[[], None]) -> None:
        super().__init__(window := shell.window())
        self._window, self._menus, self.on = window, shell.menuBar(), False
        self._state = window.windowState()
        actions = {
            "PgDown": forward,
            "Right": forward,
            "PgUp": back,
            "Left": back,
            "Esc": self.toggle,
        }
        self._keys = [QShortcut(QKeySequence(key), window, act) for key, act in actions.items()]
        for key in self._keys:
            key.setEnabled(False)

    def toggle(self) -> None:
        window, self.on = self._window, not self.on
        for key in self._keys:
            key.setEnabled(self.on)
        # The window keeps the menus' shortcuts alive while their bar is hidden.
        window.addActions(self._menus.actions())
        self._menus.setVisible(not self.on)
        theme.apply(theme.dark, SCALE if self.on else 1.0)
        if self.on:
            self._state = window.windowState()
            window.showFullScreen()
        else:
            window.setWindowState(self._state)
