"""A step's text, with its numbers computed."""

from typing import NamedTuple

from core.lessons.claims import without_numbers
from core.lessons.lesson import Step
from core.lessons.maths import check_maths
from core.progress import Job, Progress, stage


class Words(NamedTuple):
    text: str
    question: str
    prompt: str
    explanation: str

    def shown(self, answers: bool) -> tuple[str, ...]:
        return self if answers else self[:-1]


def draft_of(step: Step) -> Words:
    return Words(*map(without_numbers, _templates(step)))


def words_of(step: Step) -> Job[Words]:
    """The step's texts with their numbers filled in. Partial results come one text at a time."""
    words = list(draft_of(step))
    check_maths("\n".join(words))
    for index, template in enumerate(_templates(step)):
        if template != words[index]:
            yield Progress("Working out the lesson's numbers", index / len(words), Words(*words))
            words[index] = yield from stage(step.scene.filled(template), index / 4, (index + 1) / 4)
    return Words(*words)


def _templates(step: Step) -> Words:
    fields = step.fields
    return Words(
        fields.text, fields.question, fields.move.say if fields.move else "", fields.explain
    )
