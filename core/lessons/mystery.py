"""A quiz on a seeded, hidden scenario: is there a shift, is it harmful, and where is it?"""

from dataclasses import dataclass

from core.scenario import Scenario

YES, NO, UNKNOWABLE = "Yes", "No", "Cannot tell without labels"
NOWHERE, UNLOCATABLE = "Nowhere", "No data could tell"
CLEARLY_HARMFUL, CLEARLY_HARMLESS = 0.08, 0.005
"""Rises in error. A mystery whose rise is between them is too near 2 points, and is redrawn."""
ATTEMPTS = 500
"""How often a mystery is redrawn at most. A few times is usual."""


@dataclass(frozen=True)
class Question:
    text: str
    options: tuple[str, ...]
    answer: str

    def feedback(self, given: str) -> str:
        """The question with a tick or a cross, what was answered, and what is right."""
        if given == self.answer:
            return f"✓ {self.text} You said “{given}”, which is right."
        return f"✗ {self.text} You said “{given}”. The right answer is “{self.answer}”."


@dataclass(frozen=True)
class Mystery:
    scenario: Scenario
    show: tuple[str, ...]
    brief: str
    questions: tuple[Question, ...]
    solution: str


def questions(
    shifted: str, harmful: str, where: str, places: tuple[str, ...], unsure: str
) -> tuple[Question, ...]:
    return (
        Question("Is there a shift?", (YES, NO, UNKNOWABLE), shifted),
        Question("Is it harmful?", (YES, NO, UNKNOWABLE), harmful),
        Question("Where is it?", (*places, NOWHERE, unsure), where),
    )


def is_clear(rise: float, harmful: bool) -> bool:
    return rise >= CLEARLY_HARMFUL if harmful else rise <= CLEARLY_HARMLESS
