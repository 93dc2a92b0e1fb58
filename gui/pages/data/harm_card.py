"""The verdict on harm, with its figures and what to do next."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QPushButton

from core.figures.palette import Ink
from gui.widgets.layout import Card, row
from gui.widgets.text import FittedLabel, Label

if TYPE_CHECKING:
    from core.figures.data.page import HarmText


class HarmCard(Card):
    def __init__(self, label_rows: QPushButton) -> None:
        self.cautions = Label(size=12, ink=Ink.ALARM, wrap=True)
        self.verdict = FittedLabel("…", size=17, bold=True)
        self.before = FittedLabel("–", size=22, bold=True, ink=Ink.TRAINING)
        self.after = FittedLabel("–", size=22, bold=True, ink=Ink.DEPLOYED)
        self.basis, self.next_step = (Label(size=11.5, ink=Ink.MUTED, wrap=True) for _ in range(2))
        self.findings = Label(size=12, wrap=True)
        self.label_rows = label_rows
        arrow = Label("→", size=16, ink=Ink.MUTED)
        figures = row(self.before, arrow, self.after, spacing=10, stretch=[4, 0, 5])
        lines = self.cautions, self.verdict, figures, self.basis, self.next_step
        super().__init__("Is the model getting worse?", *lines, label_rows, self.findings)
        self.body.setContentsMargins(14, 10, 14, 10)
        self.body.setSpacing(3)
        for part in (self.cautions, self.next_step, self.findings, label_rows):
            part.hide()

    def say(self, text: "HarmText", labelling: bool) -> None:
        """`labelling` says that the rows to label are on show already."""
        self.verdict.setText(text.verdict)
        self.verdict.set_ink(text.ink)
        self.before.setText(text.figures[0])
        self.after.setText(text.figures[1])
        self.basis.setText(f"{text.metric}\n{text.interval}".strip())
        for label, sentences in (
            (self.cautions, text.cautions),
            (self.findings, text.findings),
            (self.next_step, [text.next_step]),
        ):
            label.setText("\n\n".join(sentences))
            label.setVisible(any(sentences))
        self.label_rows.setVisible(bool(text.next_step) and not labelling)
