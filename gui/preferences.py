"""What the window remembers between runs."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import Field
from PySide6.QtCore import QStandardPaths

from core.documents import Format
from core.errors import InputError
from core.figures.options import ExportOptions
from core.files import write_atomically
from core.settings import Choice, Settings

FORMAT = Format("preferences")
THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


class Preferences(Settings):
    theme: Annotated[str, Choice("Theme", THEMES, help="The window's colours.")] = "system"
    recent: tuple[str, ...] = ()
    folder: str = ""
    """Where file dialogs open."""
    export: ExportOptions = ExportOptions(formats=("png", "pdf"))
    trusted: tuple[str, ...] = ()
    """Files that a scenario in another folder may read, the latest first."""
    welcomed: bool = False
    progress: dict[str, int] = Field(default_factory=dict)
    """By lesson, how many steps are done."""


def home() -> Path:
    location = QStandardPaths.StandardLocation.GenericConfigLocation
    return Path(
        os.environ.get("SHIFTLAB_HOME")
        or Path(QStandardPaths.writableLocation(location), "shift-lab")
    )


def recall() -> Preferences:
    try:
        return _read()
    except (InputError, OSError):
        return Preferences()


def set_aside_damage() -> str:
    """Rename a damaged preferences file to keep it. Returns a message for the user, or ""."""
    with suppress(OSError):
        try:
            _read()
        except InputError as error:
            kept = _file().replace(_file().with_suffix(".damaged"))
            return f"Your preferences were reset, and the old file is kept as {kept}. {error}"
    return ""


def remember(**changes: object) -> None:
    """Save changes to the preferences. Errors are ignored, since the home may be read-only."""
    with suppress(OSError):
        home().mkdir(parents=True, exist_ok=True)
        write_atomically(_file(), FORMAT.dump(recall().changed(changes).model_dump(mode="json")))


def _read() -> Preferences:
    return Preferences.parse(FORMAT.load(_file().read_bytes()))


def _file() -> Path:
    return home() / f"preferences-{FORMAT.version}.json"
