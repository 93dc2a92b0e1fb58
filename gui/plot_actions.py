"""What the window does with the plots on show: export, animate, copy and explain them."""

from PySide6.QtWidgets import QApplication

from gui.animation_dialog import sliders_of
from gui.lessons.explain import explain
from gui.shell import Shell
from gui.widgets.overlay import is_dimmed
from gui.widgets.plot_card import PlotCard


class PlotActions:
    def __init__(self, window: Shell) -> None:
        self._window = window

    def export(self, chosen: PlotCard | None = None) -> None:
        window = self._window
        if self._are_current([chosen] if chosen else window.page.plot_cards()):
            plots = [c.plot for c in window.page.plot_cards() if c.plot and not is_dimmed(c)]
            window.exporter.ask(window.session.scenario, plots, chosen.plot if chosen else None)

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
            self._window.exporter.copy(wanted[0].plot)

    def explain_focus(self) -> None:
        page, focus = self._window.page, QApplication.focusWidget()
        main = next(iter(page.plot_cards()), None)
        subject = focus if focus and page.isAncestorOf(focus) else main
        if subject and page.isVisible():
            explain(page.name, subject)

    def extend_menu(self, card: PlotCard) -> None:
        card.menu.addAction("E&xplain this", lambda: explain(self._window.page.name, card))
        card.menu.addSeparator()
        card.menu.addAction("&Copy", lambda: self.copy(card))
        card.menu.addAction("&Export…", lambda: self.export(card))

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
