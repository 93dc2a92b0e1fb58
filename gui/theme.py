"""Light and dark colours, and the size of type and lines."""

from functools import lru_cache
from string import Template

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from core.figures.palette import DARK, FONT_FAMILY, FONT_FILES, LIGHT, Ink, Palette, tinted
from core.files import ASSETS

BODY_SIZE = 13

_Role = QPalette.ColorRole
_ROLES = {
    Ink.BACKGROUND: (_Role.Window, _Role.AlternateBase),
    Ink.PAPER: (_Role.Base, _Role.Button, _Role.ToolTipBase, _Role.HighlightedText),
    Ink.TEXT: (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    Ink.MUTED: (_Role.PlaceholderText,),
    Ink.INFERENCE: (_Role.Highlight, _Role.Link, _Role.Accent),
}


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.dark = False
        self.scale = 1.0
        self.sheet = ""
        """The style sheet. Set it on the main window: on the application it is 5 times slower."""

    @property
    def palette(self) -> Palette:
        return DARK if self.dark else LIGHT

    def colour(self, ink: Ink, opacity: float = 1.0) -> QColor:
        colour = QColor(self.palette[ink])
        colour.setAlphaF(opacity)
        return colour

    def tint(self, ink: Ink, share: float) -> QColor:
        return QColor(tinted(self.palette, ink, share))

    def font(self, size: float = BODY_SIZE, bold: bool = False) -> QFont:
        return font_of(round(size * self.scale), bold)

    def install(self) -> None:
        for file in FONT_FILES:
            QFontDatabase.addApplicationFont(str(file))
        QApplication.setStyle("Fusion")

    def apply(self, dark: bool, scale: float = 1.0) -> None:
        self.dark, self.scale = dark, scale
        palette = QPalette(self.colour(Ink.PAPER), self.colour(Ink.BACKGROUND))
        for ink, roles in _ROLES.items():
            for role in roles:
                palette.setColor(role, self.colour(ink))
        for role in _ROLES[Ink.TEXT]:
            palette.setColor(QPalette.ColorGroup.Disabled, role, self.colour(Ink.MUTED))
        self.sheet = Template((ASSETS / "window.qss").read_text("utf-8")).substitute(
            {str(ink): colour for ink, colour in self.palette.items()},
            assets=ASSETS.as_posix(),
            edge=tinted(self.palette, Ink.MUTED, 0.45),
            wash=tinted(self.palette, Ink.INFERENCE, 0.1),
            blush=tinted(self.palette, Ink.ALARM, 0.1),
        )
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.setPalette(palette)
        if application.font() != self.font():
            application.setFont(self.font())
        self.changed.emit()


@lru_cache(maxsize=256)
def font_of(pixels: int, bold: bool) -> QFont:
    font = QFont(FONT_FAMILY)
    font.setPixelSize(max(pixels, 1))
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font


theme = Theme()
