"""The true error before and after a shift, which only labels can tell, and estimates of it."""

from core.figures.palette import Ink
from core.monitoring.harm import is_harmful
from gui.widgets.layout import Card, row
from gui.widgets.text import FittedLabel, Label, describe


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
        self.ours = FittedLabel(size=12, ink=Ink.INFERENCE, bold=True)
        self.peers = FittedLabel(size=11, ink=Ink.MUTED)
        describe(self.ours, "Estimated error", "From this batch alone, with its 90% interval.")
        describe(self.peers, "Other estimates", "Both go by the classifier's own confidence.")
        lines = self.judgement, self.remark, self.ours, self.peers
        super().__init__("True error (needs labels)", figures, *lines)
        self.body.setContentsMargins(14, 10, 14, 8)
        self.body.setSpacing(1)
        self.remark.hide()

    def estimate(self, ours: str, peers: str) -> None:
        self.ours.setText(ours)
        self.peers.setText(peers)

    def say(self, before: float, after: float, remark: str = "") -> None:
        self.before.setText(f"{before:.1%}")
        self.after.setText(f"{after:.1%}")
        if is_harmful(before, after):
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
