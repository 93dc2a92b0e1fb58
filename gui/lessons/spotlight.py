"""Leaves only some parts of a page on screen, and points at one."""

from collections.abc import Collection
from itertools import takewhile
from typing import Any

from PySide6.QtCore import QEvent, QLineF, QMargins, QObject, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QStackedWidget, QWidget
from shiboken6 import isValid

from core.figures.palette import Ink
from gui.pages.page import Page
from gui.theme import theme
from gui.widgets.layout import Card, Section, discard
from gui.widgets.overlay import Overlay
from gui.widgets.parts import lineage_of, naming, parts_of
from gui.widgets.plot_card import PlotCard
from gui.widgets.slider import NumberSlider


class Spotlight(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._page: Page[Any] | None = None
        self._show: Collection[str] | None = None
        self._target, self._goal = "", None
        self._hidden: dict[QWidget, bool] = {}
        """The widgets hidden here, each with the visibility to restore."""
        self._unfolded: list[QAbstractButton] = []
        self._mains: set[PlotCard] = set()
        self._ring: _Ring | None = None
        # Plots get their names with their first result, and some controls are made late.
        self._again = QTimer(self, singleShot=True, interval=0)
        self._again.timeout.connect(self._apply)
        naming.happened.connect(self._again.start)

    def light(self, page: Page[Any], show: Collection[str] | None) -> None:
        self._page, self._show, self._mains = page, show, set()
        self._apply()

    def point_at(self, name: str, goal: Any = None) -> None:
        """Draw a ring around the named part and, on a slider, a mark at `goal`."""
        if (name, goal) != (self._target, self._goal):
            self._target, self._goal = name, goal
            self._point()

    def withhold_headlines(self, stand_in: str) -> None:
        """Put these words in place of the page's headlines. "" brings them back."""
        for card in self._page.findChildren(PlotCard) if self._page else ():
            if card.headline:
                card.withhold_headline(stand_in)

    def release(self) -> None:
        self.withhold_headlines("")
        self._restore()
        self._remove_ring()
        for fold in filter(isValid, self._unfolded):
            fold.setChecked(False)
        self._page, self._target, self._unfolded = None, "", []

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShowToParent and isinstance(watched, QWidget):
            self._hidden[watched] = True
            watched.hide()
        return False

    def _look_again(self, _: object) -> None:
        self._again.start()

    def _apply(self) -> None:
        self._again.stop()
        if self._page and self._show is not None:
            self._hide_the_rest(self._page, self._named(self._page, self._show))
        self._point()

    def _point(self) -> None:
        self._remove_ring()
        if (page := self._page) is None:
            return
        outside = page.window().findChildren(QWidget, self._target) if self._target else []
        for target in (self._named(page, [self._target]) or outside)[:1]:
            self._unfold(page, [target])
            self._ring = _Ring(target, self._goal)
            for area in page.findChildren(QScrollArea):
                if area.isAncestorOf(target):
                    QTimer.singleShot(
                        0, target, lambda area=area, target=target: area.ensureWidgetVisible(target)
                    )
        page.fit_controls()
        QTimer.singleShot(0, page, page.fit_controls)  # Nested sections shrink a turn later.

    def _hide_the_rest(self, page: Page[Any], kept: list[QWidget]) -> None:
        self._unfold(page, kept)
        # A click can switch the main card to another view: keep it, and the tabs to go back.
        mains = [card for card in page.findChildren(PlotCard) if card.headline]
        self._mains |= {card for card in mains if card in kept}
        strayed = [card for card in self._mains if card not in kept]
        tabs = self._named(page, ["view.tab"]) if strayed else []
        # Keep a main card with no plot yet, since it is named only when a result arrives.
        waiting = [card for card in mains if not card.plot and not card.isHidden()]
        for card in waiting:
            card.plot_changed.connect(self._look_again, Qt.ConnectionType.SingleShotConnection)
        kept = [*kept, *strayed, *tabs, *waiting, *filter(None, [page.guide])]
        needed = {widget for part in kept for widget in lineage_of(part)}
        unwanted = set()
        for part in {*parts_of(page), *page.findChildren(Card)}:
            lineage = list(lineage_of(part))
            # Hide the outermost widget that holds nothing kept, so that its room is given up.
            spare = list(takewhile(lambda widget: widget not in needed, lineage))
            if spare and not set(lineage).intersection(kept):
                unwanted.add(spare[-1])
        self._restore(but=unwanted)
        for widget in unwanted:
            self._hide(widget)

    def _hide(self, widget: QWidget) -> None:
        # A QStackedWidget manages the visibility of its own children.
        if widget not in self._hidden and not isinstance(widget.parentWidget(), QStackedWidget):
            told = widget.testAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide)
            self._hidden[widget] = not (told and widget.isHidden())
            widget.hide()
            widget.installEventFilter(self)

    def _unfold(self, page: QWidget, parts: list[QWidget]) -> None:
        for section in page.findChildren(Section):
            if (
                section.fold
                and not section.fold.isChecked()
                and any(map(section.isAncestorOf, parts))
            ):
                section.fold.setChecked(True)
                self._unfolded.append(section.fold)

    def _restore(self, but: Collection[QWidget] = ()) -> None:
        for widget in [widget for widget in self._hidden if widget not in but]:
            wanted = self._hidden.pop(widget)
            if isValid(widget):
                widget.removeEventFilter(self)
                widget.setVisible(wanted)

    def _remove_ring(self) -> None:
        if self._ring and isValid(self._ring):
            self._ring.remove()
        self._ring = None

    @staticmethod
    def _named(page: Page[Any], names: Collection[str]) -> list[QWidget]:
        """The parts with these names. An exact match is preferred to "<page>.<name>"."""
        parts = {part.objectName(): part for part in parts_of(page)}
        found = (parts.get(name) or parts.get(f"{page.name}.{name}") for name in names)
        return list(filter(None, found))


class _Ring(Overlay):
    def __init__(self, target: QWidget, goal: Any) -> None:
        super().__init__(target)
        self.setObjectName("pointer")
        self._target, self._goal, self._margins = target, goal, target.contentsMargins()
        if target.layout() and not isinstance(target, Card):
            target.setContentsMargins(QMargins(7, 5, 4, 5))
        self.cover(True)

    def remove(self) -> None:
        self._target.setContentsMargins(self._margins)
        discard(self)

    def paintEvent(self, event: QPaintEvent) -> None:
        target = self._target
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour(Ink.DEPLOYED), 2 * theme.scale))
            painter.drawRoundedRect(QRectF(target.rect()).adjusted(1, 1, -1, -1), 7, 7)
            if isinstance(target, NumberSlider) and self._goal is not None:
                at, reach = target.point_of(self._goal) + target.track.pos(), 8 * theme.scale
                painter.setPen(QPen(theme.colour(Ink.TEXT), 2 * theme.scale))
                painter.drawLine(QLineF(at.x(), at.y() - reach, at.x(), at.y() + reach))
