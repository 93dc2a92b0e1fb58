"""The right-hand column: both verdicts with their evidence, the true error, and notes."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QBoxLayout, QWidget

from core.data.settings import DataSettings
from core.figures.palette import Ink
from core.monitoring import DPDDM, MONITORS
from gui.pages.page import Page
from gui.widgets.layout import GAP, Card, column, holder, row
from gui.widgets.parts import named
from gui.widgets.readouts import Badge
from gui.widgets.text import FittedLabel, Label, describe
from gui.widgets.true_error import TrueErrorCard
from gui.widgets.verdicts import VerdictList

if TYPE_CHECKING:
    from core.data.findings import Findings
    from core.figures.data.page import Screen


class Answers(QWidget):
    def __init__(self, page: Page[DataSettings]) -> None:
        super().__init__()
        self.true_error = named(TrueErrorCard(), "data.true-error")
        self.tests = named(page.bind("view.detector", VerdictList(page.name)), "data.verdicts")
        self.evidence = [Label(size=11.5, ink=Ink.MUTED, wrap=True) for _ in range(2)]
        for label in self.evidence:
            label.setContentsMargins(6, 0, 4, 3)
        self.overall, self.p_value = Badge(), Label(size=11, ink=Ink.MUTED)
        line = row(
            FittedLabel("Overall", bold=True),
            self.p_value,
            self.overall,
            spacing=6,
            stretch=[1],
            margins=(6, 1, 4, 1),
        )
        overall = named(holder(line), "data.verdict.overall")
        describe(
            overall, "Overall", "The column tests and MMD together, allowing for their number."
        )
        _insert(self.tests.monitor, 2, self.evidence[0])
        _insert(self.tests.baselines, 1, overall)
        _insert(self.tests.baselines, 2, self.evidence[1])
        self.notes = Label(size=11.5, ink=Ink.MUTED, wrap=True)
        notes = named(Card("How this was computed", self.notes), "data.notes")
        self.setLayout(column(self.true_error, self.tests, notes, None, spacing=GAP))
        self._batch: object = None
        self._p_values: dict[str, float] = {}

    def show_screen(self, screen: "Screen") -> None:
        for label, answer in zip(self.evidence, screen.answers, strict=False):
            label.setText(answer.evidence)
        for changed in screen.answers[1:]:
            self.overall.say(changed.alarm)
            self.p_value.setText(changed.p_text)
        truth = screen.truth
        if isinstance(truth, str):
            self.true_error.conceal(truth)
        else:
            self.true_error.say(
                truth.before, truth.after, truth.remark, within_noise=truth.within_noise
            )
        self.notes.setText("\n\n".join(screen.notes))
        self.show_verdicts(screen.found)

    def show_verdicts(self, found: "Findings") -> None:
        """Shows the p-values so far, keeping earlier ones for the same batch."""
        if self._batch != (batch := (found.scored, found.verdicts[DPDDM].batch_rows)):
            self._batch, self._p_values = batch, {}
        self._p_values |= {name: verdict.p_value for name, verdict in found.verdicts.items()}
        self.tests.say({name: self._p_values.get(name) for name in MONITORS}, found.alpha)


def _insert(section: QWidget, place: int, widget: QWidget) -> None:
    layout = section.layout()
    assert isinstance(layout, QBoxLayout)
    layout.insertWidget(place, widget)
