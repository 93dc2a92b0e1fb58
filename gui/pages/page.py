"""What every page has: controls on the left, the picture, verdicts on the right, plots below."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from core.data.settings import CONTROL
from core.deferred import call
from core.figures.palette import Ink
from core.figures.plot import Plot
from core.needs import needs_of
from core.progress import Job, T
from core.settings import MAX_SEED, Settings
from gui.jobs import Lane
from gui.pages.file_request import FileRequest
from gui.session import Session
from gui.theme import theme
from gui.widgets.choices import Dropdown, Tabs, dropdown
from gui.widgets.form import E, bind, control_for
from gui.widgets.layout import GAP, Card, button, column, holder, row, scrolled, share_out
from gui.widgets.overlay import Veil
from gui.widgets.parts import named
from gui.widgets.plot_card import PlotCard
from gui.widgets.status import Banner
from gui.widgets.text import Label

S = TypeVar("S", bound=Settings)

CONTROLS_WIDTH = 268
GUIDE_WIDTH = 330
VERDICTS_WIDTH = 280
SHARES = 64, 36
"""The usual heights of the upper and lower rows."""


class Page(QWidget, Generic[S]):
    """A subclass fills the five layouts below, and implements `refresh`."""

    name: ClassVar[str]
    """The page's field in `Scenario`. Setting paths given to a page are relative to it."""

    reported = Signal(str)
    """A message of success, which the window shows for a few seconds."""
    saving = Signal(object)
    """The `Call` of a job that writes a file. The window queues it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.lanes: list[Lane] = []
        self.controls = column(spacing=2)
        self.footer = column(margins=(0, 0, 8, 0))
        """Stays in view under the scrolling controls."""
        self.main = column(spacing=4)
        self.verdicts = column(spacing=GAP)
        self.support = column(spacing=4)
        self.problem = Banner(problem=True)
        self.request = FileRequest(self.supply)
        self.banners = column(self.request, self.problem, spacing=GAP)
        self.guide: QWidget | None = None
        self._refreshed: object = None
        self._lay_out()

    @property
    def settings(self) -> S:
        return self.session.scenario.get(self.name)

    @property
    def reveal(self) -> bool:
        return self.session.scenario.reveal_truth

    def refresh(self) -> None:
        """Submit the jobs for the current settings. Called when they change while on show."""
        raise NotImplementedError

    def open_files(self, paths: list[Path]) -> bool:
        """Take files that were dropped on the window or opened, if they are this page's kind."""
        return False

    def supply(self, files: dict[str, Path]) -> None:
        """Take the user's files for the settings that `ask_for_files` asked about."""
        raise NotImplementedError

    def ask_for_files(self) -> bool:
        """Prompt for missing files. Returns whether results are hidden until one is supplied."""
        self.request.ask(needs := needs_of(self.session.scenario))
        waiting = any(need.setting != CONTROL for need in needs)
        self._stage_panel.setVisible(not waiting)
        self._waiting.setVisible(waiting)
        return waiting

    def save(self, path: Path | None, write: Callable[[Path], Job[Path]]) -> None:
        """Queue the job, unless there is no path or it is one of the inputs."""
        if path and self.session.may_write([path]):
            self.saving.emit(call(write, path))

    def follow(self) -> None:
        if self._refreshed != (state := (self.settings, self.reveal)):
            self._refreshed = state
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        # Force a refresh: while hidden, a chained job may have run on settings since undone.
        self._refreshed = None

    def change(self, changes: Mapping[str, object], *, undoable: bool = True) -> None:
        paths = {f"{self.name}.{path}": value for path, value in changes.items()}
        self.session.change(paths, undoable=undoable)

    def adopt(self, settings: S) -> None:
        """Go to these settings, as one step to undo."""
        self.session.replace(self.session.scenario.changed({self.name: settings}))

    def slide(self, values: Mapping[str, float]) -> None:
        """Put sliders on the nearest values that they can take."""
        self.change({p: self.settings.control(p).nearest(value) for p, value in values.items()})

    def next_seed(self, path: str) -> None:
        self.change({path: (self.settings.get(path) + 1) % MAX_SEED})

    def control(self, path: str, ink: Ink = Ink.INFERENCE) -> QWidget:
        return control_for(self.session, f"{self.name}.{path}", ink)

    def bind(self, path: str, editor: E) -> E:
        return bind(self.session, f"{self.name}.{path}", editor)

    def tabs(self, path: str) -> Tabs:
        return self.bind(path, Tabs(self.settings.control(path)))

    def dropdown(
        self, name: str, label: str, help: str, options: Mapping[str, str] | None = None
    ) -> Dropdown:
        """A named dropdown that is not bound to a setting. The page must update it itself."""
        return named(dropdown(label, help, options), f"{self.name}.{name}")

    def button(
        self,
        name: str,
        text: str,
        action: Callable[[], object],
        help: str,
        *,
        primary: bool = False,
    ) -> QPushButton:
        return named(button(text, action, help=help, primary=primary), f"{self.name}.{name}")

    def reset_button(self) -> QPushButton:
        def reset() -> None:
            self.adopt(self.session.scenario.defaults().get(self.name))

        return self.button("reset", "Reset", reset, "Put this page's sliders and switches back.")

    def lane(
        self, show: Callable[[T], object], *dimmed: QWidget, background: bool = False
    ) -> Lane[T]:
        """A lane whose results go to `show`. While they are out of date, `dimmed` are dimmed."""
        lane: Lane[T] = Lane(self, background=background)
        lane.result.connect(show)
        self.problem.report_errors_of(lane)
        for widget in dimmed:
            lane.stale_changed.connect(Veil(widget).cover)
        self.lanes.append(lane)
        return lane

    def plot_cards(self) -> list[PlotCard]:
        """The visible cards that have a plot, the main one first."""
        cards = [
            card for card in self.findChildren(PlotCard) if card.isVisibleTo(self) and card.plot
        ]
        return sorted(cards, key=self.support_panel.isAncestorOf)

    def plots(self) -> list[Plot]:
        """The plots on show."""
        return [card.plot for card in self.plot_cards() if card.plot]

    def set_guide(self, guide: QWidget | None) -> None:
        """Put a lesson's card above the controls, or take it away."""
        if self.guide:
            self._side.removeWidget(self.guide)
        self.guide = guide
        # A card that is left alone in its column should not stretch to fill it.
        share_out(self._verdict_column, (0, 1) if guide else (1, 0))
        if guide:
            self._side.insertWidget(0, guide, 1)
            guide.show()
        self._fit_panels()

    def fit_controls(self) -> None:
        """Shrink the controls to their needed height under a guide; otherwise let them stretch."""
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        content = self._sliders.widget()
        needed = min(content.sizeHint().height(), round(230 * theme.scale)) if content else 0
        self._sliders.setMinimumHeight(needed if self.guide else 0)
        self._sliders.setMaximumHeight(needed if self.guide else 16000)

    def _lay_out(self) -> None:
        sliders = column(self.controls, None, margins=(0, 0, 8, 0))
        self._sliders = scrolled(sliders)
        self.control_panel = Card("", self._sliders, self.footer)
        self.control_panel.body.setContentsMargins(14, 12, 6, 12)
        self._verdict_column = column(self.verdicts, None, spacing=0, stretch=[1, 0])
        self.verdict_panel = scrolled(self._verdict_column)
        self.support_panel = holder(self.support)
        upper = holder(row(self.main, self.verdict_panel, spacing=GAP, stretch=[1]))
        self.stage = column(upper, self.support_panel, spacing=GAP, stretch=SHARES)
        self._side = column(self.control_panel, spacing=GAP)
        self._stage_panel = holder(self.stage)
        self._waiting = Label("Choose the data above, or drop it here.", size=19, ink=Ink.MUTED)
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._waiting.hide()
        body = row(self._side, self._stage_panel, self._waiting, spacing=GAP, stretch=[0, 1, 1])
        layout = column(self.banners, body, spacing=GAP, stretch=[0, 1])
        self.setLayout(layout)
        self._fit_panels()
        theme.changed.connect(self._fit_panels)

    def _fit_panels(self) -> None:
        growth = theme.scale**0.5
        for panel in filter(None, [self.control_panel, self.guide]):
            panel.setFixedWidth(round((GUIDE_WIDTH if self.guide else CONTROLS_WIDTH) * growth))
        if self.isVisible():
            QTimer.singleShot(0, self, self.fit_controls)
        self.verdict_panel.setFixedWidth(round(VERDICTS_WIDTH * growth))
