"""Asks for the files that a scenario lacks, or for permission to read outside its folder."""

from collections.abc import Callable
from pathlib import Path

from core.data.settings import MONITOR_SUFFIX
from core.files import legible
from core.needs import NOUNS, Need, Reason
from core.phrases import listed
from gui.dialogs import ask_open, ask_table
from gui.widgets.layout import button
from gui.widgets.status import Banner


class FileRequest(Banner):
    def __init__(self, supply: Callable[[dict[str, Path]], None]) -> None:
        """`supply` takes the user's files, by setting."""
        self.needs: list[Need] = []
        self._supply = supply
        self.allow = button("Allow", self._allow, help="You will not be asked about them again.")
        self.choose = button("Choose the file…", self._choose, primary=True)
        super().__init__(self.allow, self.choose, dismiss="")

    def ask(self, needs: list[Need]) -> None:
        if needs == self.needs:
            return
        self.needs, outside = needs, _outside(needs)
        paths = listed([legible(need.path) for need in outside])
        question = f"May this scenario read outside its own folder? It asks for {paths}."
        self.say(question if outside else "".join(need.sentence for need in needs[:1]))
        self.allow.setVisible(bool(outside))
        for need in (outside or needs)[:1]:
            self.choose.setText(f"Choose the {NOUNS[need.setting]}…")
            self.choose.setAccessibleName(self.choose.text())

    def take(self, paths: list[Path]) -> None:
        """Supply dropped files for the settings in `needs`, in order."""
        self._supply({need.setting: path for need, path in zip(self.needs, paths, strict=False)})

    def _allow(self) -> None:
        self._supply({need.setting: Path(need.path) for need in _outside(self.needs)})

    def _choose(self) -> None:
        setting = (_outside(self.needs) or self.needs)[0].setting
        title = f"Open the {NOUNS[setting]}"
        if setting == "monitor":
            path = ask_open(self, title, "Monitors", [MONITOR_SUFFIX])
        else:
            path = ask_table(self, title)
        if path:
            self._supply({setting: path})


def _outside(needs: list[Need]) -> list[Need]:
    return [need for need in needs if need.reason is Reason.OUTSIDE]
