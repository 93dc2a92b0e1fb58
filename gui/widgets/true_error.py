"""The true error before and after a shift, which only labels can tell."""

from core.figures.palette import Ink
from core.monitoring.harm import is_harmful
from gui.widgets.layout import Card, row
from gui.widgets.text import FittedLabel, Label


class TrueErrorCard(Card):
    def __init__(self) -> None:
        self.before = FittedLabel("–", size=26, bold=True, ink=Ink.TRAINING)
        self.after = FittedLabel("–", size=26, bold=True, ink=Ink.DEPLOYED)
        self.judgement, self.remark = FittedLabel(), FittedLabel(ink=Ink.MUTED)
        figures = row(
            self.before,
            Label("→", size=18, ink=Ink.MUTED),
            self.after,
            spacing=14,
            stretch=[4, 0, 5],
        )
        super().__init__("True error (needs labels)", figures, self.judgement, self.remark)
        self.body.setContentsMargins(14, 10, 14, 8)
        self.body.setSpacing(1)
        self.remark.hide()

    def say(
        self, before: float, after: float, remark: str = "", *, within_noise: bool = False
    ) -> None:
        """Shows both errors. A rise that is `within_noise` is never called harmful."""
        self.before.setText(f"{before:.1%}")
        self.after.setText(f"{after:.1%}")
        if within_noise:
            self._judge("No clear sign of harm", Ink.TEXT, remark)
        elif is_harmful(before, after):
            self._judge("This shift is harmful", Ink.ALARM, remark)
        elif self.after.text() != self.before.text() and after > before:
            self._judge("A slight rise: under 2 points", Ink.TEXT, remark)
        else:
            self._judge("The error has not risen", Ink.TEXT, remark)

    def conceal(self, reason: str) -> None:
        self.before.setText("?")
        self.after.setText("?")
        self._judge(reason, Ink.MUTED, "")

    def _judge(self, text: str, ink: Ink, remark: str) -> None:
        self.judgement.setText(text)
        self.judgement.set_ink(ink)
        self.remark.setText(remark)
        self.remark.setVisible(bool(remark))
