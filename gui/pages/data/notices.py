"""The banners above the Your data page: for a missing column, and for a file changed on disk."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from core.data.reading.versions import outdated
from core.data.settings import DataSettings
from core.files import legible
from core.phrases import listed
from gui.pages.page import Page
from gui.widgets.status import Banner

if TYPE_CHECKING:
    from core.data.matching import UnmatchedError

WATCH_MS = 1000


class ColumnRequest(Banner):
    """Lets the user map a feature that the current table lacks, or leave it out."""

    def __init__(self, page: Page[DataSettings]) -> None:
        self._page, self._name = page, ""
        self.candidates = page.dropdown("new-name", "New name", "Its name in the current table.")
        self.candidates.label.hide()
        self.candidates.box.setMinimumContentsLength(14)
        self.candidates.box.setPlaceholderText("Its new name")
        help = "Take the chosen column for the one that is missing."
        self.map = page.button("map-column", "Same column", self._map, help, primary=True)
        self.candidates.edited.connect(lambda: self.map.setEnabled(True))
        help = "Train another model, without the missing column."
        self.ignore = page.button("ignore-column", "Leave it out", self._ignore, help)
        super().__init__(self.candidates, self.map, self.ignore, problem=True, dismiss="")

    def ask(self, error: "UnmatchedError | None") -> None:
        if error is None:
            self.say("")
            return
        first = error.absent[0]
        self._name = first.name
        self.say(str(error) + f" First, “{first.name}”:" * (len(error.absent) > 1))
        self.candidates.offer({name: name for name in first.candidates}, first.likely)
        self.candidates.setVisible(bool(first.candidates))
        self.map.setVisible(bool(first.candidates))
        self.map.setEnabled(bool(first.likely))
        self.ignore.setVisible(not self._page.settings.monitor)

    def _map(self) -> None:
        rename = self._name, self.candidates.box.currentData()
        self._page.change({"current.renames": (*self._page.settings.current.renames, rename)})

    def _ignore(self) -> None:
        kinds = dict(self._page.settings.spelling.kinds) | {self._name: "ignored"}
        self._page.change({"spelling.kinds": tuple(kinds.items())})


class ReloadOffer(Banner):
    def __init__(self, page: Page[DataSettings], reload: Callable[[], None]) -> None:
        self._page = page
        help = "Read the files again, as they are now."
        super().__init__(page.button("reload", "Reload", reload, help, primary=True), dismiss="")
        # Polled, since a watcher loses a file that an editor replaces.
        timer = QTimer(self, interval=WATCH_MS)
        timer.timeout.connect(self.follow)
        timer.start()

    def follow(self) -> None:
        if not self._page.isVisible():
            return
        names = listed([legible(Path(path).name) for path in outdated()])
        kept = "The page and its report still use the earlier rows."
        self.say(names and f"{names} changed on disk. {kept}")
