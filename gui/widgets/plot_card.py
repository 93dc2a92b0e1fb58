"""A plot with its title, legend and menu."""

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QToolButton, QWidget

from core.figures.comparing import Pin, on_axes_of, overlaid
from core.figures.palette import Ink
from core.figures.plot import Plot
from gui.theme import font_of, theme
from gui.widgets.layout import Card, column, holder, row, share_out
from gui.widgets.legend import Legend
from gui.widgets.parts import named
from gui.widgets.pinboard import Pinboard
from gui.widgets.plot_view import PlotView
from gui.widgets.text import FittedLabel, describe

_NARROW = 620
"""Below this width, a headline gets a second line."""


class PlotCard(Card):
    """With `headline`, the plot's title is set large and its caption stands under it."""

    plot_changed = Signal(object)

    def __init__(
        self, *, headline: bool = False, placeholder: str = "", pinnable: bool = True
    ) -> None:
        super().__init__()
        self.view = PlotView()
        self.title = FittedLabel(placeholder, size=19 if headline else 13.5, bold=True)
        self.caption = FittedLabel(ink=Ink.MUTED, lines=2, size=13 if headline else 12)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.headline, self._legend, self._terse = headline, Legend(), False
        self._stand_in = ""
        self.plot: Plot | None = None
        """The present state's, without anything pinned."""
        self._pinnable = pinnable
        self._pinboard: Pinboard | None = None
        self.pinned_view: PlotView | None = None
        """Made when a pinned plot first stands beside this one."""
        self._then, self._now = FittedLabel(size=12, bold=True), FittedLabel(size=12, bold=True)
        self._states = holder(row(self._then, self._now))
        self._states.hide()
        self._views = row(self.view)
        self.menu_button = QToolButton()
        self.menu_button.setText("•••")
        self.menu_button.setFont(font_of(8, False))
        self.menu_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.menu_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(self.menu_button, "Plot menu", "Enlarge, pin, copy, export or explain this plot.")
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.menu_button.setMenu(self.menu)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._open_menu)
        self.header = row(self.title, self.menu_button, spacing=2, stretch=[1])
        self.body.setContentsMargins(*((16, 10, 8, 6) if headline else (12, 7, 6, 4)))
        self.body.setSpacing(2)
        self.body.addLayout(self.header)
        self.body.addWidget(self.caption)
        self.body.addWidget(self._legend)
        self.body.addWidget(self._states)
        self.body.addLayout(self._views, 1)
        self.caption.setVisible(headline)

    def set_plot(self, plot: Plot) -> None:
        if plot.name != self.objectName():
            named(self, plot.name)
        self._write_titles(plot)
        if not self.headline:
            describe(self.title, plot.title, f"{plot.title}\n{plot.caption}".strip())
        self.plot = plot
        self._draw()
        self.plot_changed.emit(plot)

    def showEvent(self, event: QShowEvent) -> None:
        if self._pinboard is None and self._pinnable:
            direct = Qt.FindChildOption.FindDirectChildrenOnly
            self._pinboard = _main_window(self).findChild(Pinboard, options=direct)
            if self._pinboard:
                self._pinboard.changed.connect(self._draw)
                self._draw()

    def _draw(self) -> None:
        if (plot := self.plot) is None:
            return
        pin, beside = self._pinboard.pin if self._pinboard else None, False
        if pin and (pinned := pin.plots.get(plot.name)):
            # A small card has no room for two plots, so it overlays them if it can.
            both = None if pin.beside and self.headline else overlaid(plot, pinned, pin.then)
            plot, beside = both or on_axes_of(plot, pinned), both is None
            if beside:
                self._draw_beside(on_axes_of(pinned, plot), pin)
        if self.pinned_view:
            self.pinned_view.setVisible(beside)
            self._states.setVisible(beside)
        self._legend.set_entries(plot.legend())
        self.view.set_plot(plot)

    def _draw_beside(self, pinned: Plot, pin: Pin) -> None:
        if self.pinned_view is None:
            self.pinned_view = PlotView()
            self.pinned_view.setAccessibleName("Pinned plot")
            self._views.insertWidget(0, self.pinned_view)
            share_out(self._views, (1, 1))
        self.pinned_view.set_plot(pinned)
        self._then.setText(pin.then)
        self._now.setText(pin.now)

    def withhold_headline(self, stand_in: str) -> None:
        """Show these words where the headline would give an answer away. "" brings it back."""
        self._stand_in = stand_in
        if self.plot:
            self._write_titles(self.plot)

    def _write_titles(self, plot: Plot) -> None:
        self.title.setText(self._stand_in or plot.title)
        self.caption.setText("" if self._stand_in else plot.caption)
        self.view.setAccessibleName(self._stand_in or plot.title)

    def set_terse(self, terse: bool) -> None:
        """One line each for title and caption, and no legend: for one of two pictures."""
        if terse != self._terse:
            self._terse = terse
            self._legend.setVisible(not terse)
            self._fit_text()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_text()

    def _fit_text(self) -> None:
        if self.headline:
            narrow = self.width() < _NARROW * theme.scale
            self.title.set_lines(1 if self._terse else 1 + narrow)
            self.caption.set_lines(1 if self._terse else 2 + narrow)

    def enlarge(self) -> None:
        """Open a large copy in a dialog, which follows this plot's updates."""
        if self.plot is None:
            return
        large = PlotCard(headline=True, pinnable=self._pinnable)
        large.withhold_headline(self._stand_in)
        large.set_plot(self.plot)
        self.plot_changed.connect(large.set_plot)
        for signal in ("clicked", "picked", "grabbed", "dragged"):
            getattr(large.view, signal).connect(getattr(self.view, signal))
        dialog = QDialog(self.window())
        dialog.setWindowTitle("Enlarged plot")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setLayout(column(large))
        dialog.resize(self.window().size() * 0.8)
        dialog.show()

    def _open_menu(self, at: QPoint) -> None:
        self.menu.popup(self.view.mapToGlobal(at))

    def _fill_menu(self) -> None:
        self.menu.clear()
        self.menu.addAction("En&large", self.enlarge)
        self.menu.addAction("Reset &zoom", self.view.reset_zoom)
        MenuRequest(self).send()
        for action in self.menu.actions():
            action.setEnabled(self.plot is not None)


class MenuRequest(QEvent):
    """Asks the main window to add what it can do with a plot to the plot's menu."""

    TYPE = QEvent.Type(QEvent.registerEventType())

    def __init__(self, card: PlotCard) -> None:
        super().__init__(self.TYPE)
        self.card = card

    def send(self) -> None:
        QApplication.sendEvent(_main_window(self.card), self)


def _main_window(widget: QWidget) -> QWidget:
    window = widget.window()
    while (owner := window.parentWidget()) is not None:
        window = owner.window()
    return window
