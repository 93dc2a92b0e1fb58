"""What menus, lessons and plot actions may ask of the main window, which imports them."""

from pathlib import Path
from typing import Any, Protocol

from PySide6.QtWidgets import QMenuBar, QWidget

from gui.exporting import Exporter
from gui.pages.page import Page
from gui.session import Session
from gui.widgets.status import Activity, Banner

LESSONS = "lessons"
"""The name of the Lessons page."""


class Shell(Protocol):
    session: Session
    exporter: Exporter
    problem: Banner
    activity: Activity

    @property
    def page(self) -> Page[Any]: ...

    def window(self) -> QWidget: ...

    def menuBar(self) -> QMenuBar: ...

    def go_to(self, name: str) -> None: ...

    def show_page(self, name: str) -> None: ...

    def open_files(self, paths: list[Path]) -> None: ...

    def set_theme(self, name: str) -> None: ...

    def may_share(self) -> bool: ...

    def report(self, sentence: str) -> None: ...
