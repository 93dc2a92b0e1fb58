"""How much worse the model is: the true error, which only labels tell, and estimates of it."""

from core.figures.detect.view import TrueError
from core.figures.palette import Ink
from gui.widgets.layout import Card, row
from gui.widgets.text import FittedLabel, Label, describe


class TrueErrorCard(Card):
    def __init__(self) -> None:
        self.before = FittedLabel("–", size=26, bold=True, ink=Ink.TRAINING)
        self.after = FittedLabel("–", size=26, bold=True, ink=Ink.DEPLOYED)
        self.judgement = FittedLabel()
        self.remark = FittedLabel(size=11.5, ink=Ink.MUTED)
        self.ours = FittedLabel(size=12.5, ink=Ink.INFERENCE, bold=True)
        self.peers = FittedLabel(size=11.5, ink=Ink.MUTED)
        describe(self.ours, "Estimated error", "From this batch alone, with its 90% interval.")
        describe(self.peers, "Other estimates", "Both go by the classifier's own confidence.")
        arrow = Label("→", size=18, ink=Ink.MUTED)
        figures = row(self.before, arrow, self.after, spacing=14, stretch=[4, 0, 5])
        lines = self.remark, self.judgement, self.ours, self.peers
        super().__init__("How much worse?", figures, *lines)
        self.body.setContentsMargins(14, 10, 14, 8)
        self.body.setSpacing(1)

    def estimate(self, ours: str, peers: str) -> None:
        self.ours.setText(ours)
        self.peers.setText(peers)

    def say(self, truth: TrueError) -> None:
        self.before.setText(truth.before)
        self.after.setText(truth.after)
        self.remark.setText(truth.remark or f"{truth.noun}, which needs labels")
        self.judgement.setText(truth.judgement)
        self.judgement.set_ink(Ink.ALARM if truth.harmful else Ink.TEXT)

    def conceal(self, reason: str) -> None:
        self.say(TrueError("", "?", "?", "", False, reason))
