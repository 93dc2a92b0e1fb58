"""The right-hand column: the verdict on harm, the tests with their evidence, and notes."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QBoxLayout, QWidget

from core.data.settings import DataSettings
from core.figures.palette import Ink
from core.monitoring import DPDDM, MONITORS
from gui.pages.data.harm_card import HarmCard
from gui.pages.page import Page
from gui.widgets.layout import GAP, Card, column, holder, row
from gui.widgets.parts import named
from gui.widgets.readouts import Badge
from gui.widgets.text import FittedLabel, Label, describe
from gui.widgets.verdicts import VerdictList

if TYPE_CHECKING:
    from core.data.findings import Findings
    from core.figures.data.page import Screen


class Answers(QWidget):
    def __init__(self, page: Page[DataSettings]) -> None:
        super().__init__()
        opening = {"view.main": "disputed", "view.disputed": False}
        help = "Type or load a few labels, and watch the interval close."
        label_rows = page.button("label-rows", "Label rows", partial(page.change, opening), help)
        self.harm = named(HarmCard(label_rows), "data.harm")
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
        self.setLayout(column(self.harm, self.tests, notes, None, spacing=GAP))
        self._page, self._tests_data = page, True
        self._batch: object = None
        self._p_values: dict[str, float] = {}

    def follow(self) -> None:
        self.tests.list_only(self._page.settings.listed_detectors(), heading=self._tests_data)

    def show_screen(self, screen: "Screen") -> None:
        for label, answer in zip(self.evidence, screen.answers, strict=False):
            label.setText(answer.evidence)
        for changed in screen.answers[1:]:
            self.overall.say(changed.alarm)
            self.p_value.setText(changed.p_text)
        self._tests_data = len(screen.answers) > 1
        self.follow()
        self.harm.say(screen.harm, labelling=screen.listed is not None)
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
