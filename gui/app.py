"""Starts the window, and ends the process cleanly."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QLocale, QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from core.files import ASSETS, remove_drafts
from gui import dialogs
from gui.garbage import Collector
from gui.jobs import Lane
from gui.requirements import NO_PLATFORM
from gui.theme import theme
from gui.window import MainWindow

CLOSING_SECONDS = 0.6


def prepare(application: QApplication) -> None:
    application.setApplicationName("Shift Lab")
    application.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
    # Plots and headlines write a decimal point, so controls do too.
    QLocale.setDefault(QLocale.c())
    theme.install()
    Collector(application)
    # Qt calls into Python many times a frame, and each call can wait this long for the GIL.
    sys.setswitchinterval(0.0002)


def run_window(file: Path | None) -> int:
    qInstallMessageHandler(_explain_failure_to_start)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    prepare(application)
    window = MainWindow()
    sys.excepthook = lambda _kind, error, _trace: dialogs.show_unexpected(window, error)
    if file:
        window.open_files([file])
    window.show_within_screen()
    status = application.exec()
    Lane.join_all(CLOSING_SECONDS)
    # Unloading torch takes longer than users should wait, and a worker inside an import cannot be
    # cancelled. Files are written atomically, so there is nothing left to finish.
    remove_drafts()
    os._exit(status)


def _explain_failure_to_start(kind: QtMsgType, _: QMessageLogContext, text: str) -> None:
    print(NO_PLATFORM if kind == QtMsgType.QtFatalMsg else text, file=sys.stderr, flush=True)
    if kind == QtMsgType.QtFatalMsg:
        os._exit(2)
