"""What the window does with the plots on show: export, pin, animate, copy and explain them."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from core.figures.plot import Plot
from gui.animation_dialog import sliders_of
from gui.lessons.explain import explain
from gui.pinning import Pinning
from gui.shell import Shell
from gui.widgets.overlay import is_dimmed
from gui.widgets.plot_card import PlotCard


class PlotActions:
    def __init__(self, window: Shell) -> None:
        self._window = window
        self.pinning = Pinning(window.window(), window.session)

    def export(self, chosen: PlotCard | None = None) -> None:
        window = self._window
        if self._are_current([chosen] if chosen else window.page.plot_cards()):
            plots, plot = self._current_plots(), chosen.plot if chosen else None
            window.exporter.ask(window.session.scenario, plots, plot, self.pinning.pin)

    def pin(self) -> None:
        """Pin every plot on show that is up to date, in place of any earlier pin."""
        if self._are_current(self._window.page.plot_cards()[:1]):
            self.pinning.take(self._current_plots())
            self._window.activity.flash("Pinned. Move a slider to compare")

    def add_pin_actions(self, menu: QMenu, keys: str = "") -> None:
        """Add Pin, with the shortcut `keys`, and the actions that need a pin."""
        menu.addAction("&Pin to compare", QKeySequence(keys), self.pin)
        beside = menu.addAction("&Side by side")
        beside.setCheckable(True)
        beside.triggered.connect(self.pinning.set_beside)
        unpin = menu.addAction("&Unpin", self.pinning.unpin)

        def follow() -> None:
            beside.setChecked(self.pinning.beside)
            for action in (beside, unpin):
                action.setVisible(self.pinning.holds_a_pin)

        follow()
        if keys:  # A plot's menu is filled anew each time, and the menu bar's is not.
            self.pinning.changed.connect(follow)

    def animate(self) -> None:
        window = self._window
        if not self._are_current(window.page.plot_cards()[:1]):
            return
        if sliders_of(window.page):
            window.exporter.ask_animation(window.page)
        else:
            window.activity.flash("This view has no slider to animate")

    def copy(self, chosen: PlotCard | None = None) -> None:
        """Copy the chosen plot, or else the focused one, or else the main one."""
        cards, focus = self._window.page.plot_cards(), QApplication.focusWidget()
        focused = [card for card in cards if focus and card.isAncestorOf(focus)]
        wanted = [chosen] if chosen else (focused or cards)[:1]
        if self._are_current(wanted) and wanted[0].plot:
            self._window.exporter.copy(wanted[0].plot, self.pinning.pin)

    def explain_focus(self) -> None:
        page, focus = self._window.page, QApplication.focusWidget()
        main = next(iter(page.plot_cards()), None)
        subject = focus if focus and page.isAncestorOf(focus) else main
        if subject and page.isVisible():
            explain(page.name, subject)

    def extend_menu(self, card: PlotCard) -> None:
        card.menu.addAction("E&xplain this", lambda: explain(self._window.page.name, card))
        card.menu.addSeparator()
        self.add_pin_actions(card.menu)
        card.menu.addSeparator()
        card.menu.addAction("&Copy", lambda: self.copy(card))
        card.menu.addAction("&Export…", lambda: self.export(card))

    def _current_plots(self) -> list[Plot]:
        return [c.plot for c in self._window.page.plot_cards() if c.plot and not is_dimmed(c)]

    def _are_current(self, cards: list[PlotCard]) -> bool:
        """Whether the cards may be exported and are up to date. If not, tell the user why."""
        if not self._window.may_share():
            return False
        if not cards:
            self._window.activity.flash("There is no plot yet")
        elif any(map(is_dimmed, cards)):
            self._window.activity.flash("A dimmed plot is out of date, and has to catch up first")
        else:
            return True
        return False
