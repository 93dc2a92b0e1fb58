"""A lesson: steps in which the student predicts, moves a control, sees, and reads why."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from core.errors import InputError
from core.lessons.claims import Scene
from core.lessons.glossary import entry_for, pieces
from core.links import Trust
from core.scenario import Scenario
from core.settings import Settings

MAX_STEPS = 200
Words = Annotated[str, Field(max_length=5000)]


class StepMove(Settings):
    setting: str
    to: Any
    say: Words

    def path_on(self, page: str) -> str:
        return self.setting if self.setting == "reveal_truth" else f"{page}.{self.setting}"


class Staging(Settings):
    """The page setup that a lesson gives all its steps, and that a step can override."""

    page: str | None = None
    reveal: bool | None = None
    set: dict[str, Any] = Field(default_factory=dict)
    show: tuple[str, ...] | None = None
    """The parts of the page to leave on screen. Without it, all are."""


class StepFields(Staging):
    title: Words
    text: Words = ""
    question: Words = ""
    options: Annotated[tuple[Words, ...], Field(max_length=6)] = ()
    answer: Words = ""
    move: StepMove | None = None
    point: str = ""
    """The part to point at, if not the control to move."""
    explain: Words = ""
    claims: tuple[str, ...] = ()


class LessonFields(Staging):
    title: Words
    belief: Words = ""
    """The mistaken belief that it corrects."""
    recap: Annotated[tuple[Words, ...], Field(max_length=10)] = ()
    step: Annotated[tuple[dict[str, Any], ...], Field(min_length=1, max_length=MAX_STEPS)]


@dataclass(frozen=True)
class Step:
    fields: StepFields
    scene: Scene
    show: tuple[str, ...] | None

    @property
    def control(self) -> str:
        """The full path of what the student moves."""
        return self.fields.move.path_on(self.scene.before.page) if self.fields.move else ""

    def is_reached_in(self, scenario: Scenario) -> bool:
        """Whether the control has come to its goal, or gone past it."""
        if not scenario.has_control(self.control):
            return False
        start, goal, now = (
            s.reading(self.control) for s in (self.scene.before, self.scene.after, scenario)
        )
        if isinstance(goal, bool) or not isinstance(goal, int | float):
            return bool(now == goal)
        return bool((now - goal) * (goal - start) >= -1e-9)


@dataclass(frozen=True)
class Lesson:
    id: str
    title: str
    belief: str
    steps: tuple[Step, ...]
    recap: tuple[str, ...] = ()

    def scenarios(self) -> list[Scenario]:
        return [each for step in self.steps for each in (step.scene.before, step.scene.after)]

    def paths(self) -> list[str]:
        """The paths of the data files that the steps name and may read."""
        return [path for scenario in self.scenarios() for path in scenario.data.paths()]

    def linked(self, file: Path, trusted: Trust) -> "Lesson":
        """The lesson with its data paths resolved against the folder of `file`."""

        def link(step: Step) -> Step:
            before, after = (s.linked(file, trusted) for s in (step.scene.before, step.scene.after))
            return replace(step, scene=Scene(before, after))

        return replace(self, steps=tuple(map(link, self.steps)))


def build_lesson(name: str, document: Mapping[str, Any]) -> Lesson:
    """The lesson, validated without running any model. Errors name the step and field."""
    fields = LessonFields.parse(document)
    staged(Scenario(), fields)
    steps = []
    for number, step in enumerate(fields.step, 1):
        with _prefix_errors(f"Step {number}, "):
            steps.append(_build_step(fields, StepFields.parse(step)))
    with _prefix_errors("recap: "):
        list(pieces("\n".join(fields.recap)))
    return Lesson(name, fields.title, fields.belief, tuple(steps), fields.recap)


def staged(scenario: Scenario, staging: Staging) -> Scenario:
    shared = {"page": staging.page, "reveal_truth": staging.reveal}
    scenario = scenario.changed(
        {name: value for name, value in shared.items() if value is not None}
    )
    with _prefix_errors("set: "):
        return scenario.turned(dict(_flattened(scenario, scenario.page, staging.set)))


def _build_step(lesson: LessonFields, step: StepFields) -> Step:
    same_page = step.page in (None, lesson.page or Scenario().page)
    show = lesson.show if step.show is None and same_page else step.show
    return step_from(staged(staged(Scenario(), lesson), step), step, show)


def step_from(before: Scenario, step: StepFields, show: tuple[str, ...] | None = None) -> Step:
    """The step that starts from this scenario, validated."""
    scene = Scene(before, _moved(before, step.move) if step.move else before)
    for field, parts in (("show", show or ()), ("point", filter(None, [step.point]))):
        for part in parts:
            if not before.has_control(f"{before.page}.{part}") and not entry_for(before.page, part):
                raise InputError(f'{field}: this page has no part named "{part}".')
    if step.options and not (step.question and step.answer in step.options):
        raise InputError("answer: should be one of the options, which need a question.")
    _check_words(step, scene)
    if show is not None:
        show = (*show, *filter(None, [step.point, step.move.setting if step.move else ""]))
    return Step(step, scene, show)


def _moved(before: Scenario, move: StepMove) -> Scenario:
    path = move.path_on(before.page)
    if not before.has_control(path):
        raise InputError(f'move.setting: this page has no setting named "{move.setting}".')
    with _prefix_errors("move.to: "):
        after = before.turned({path: move.to})
    if after.reading(path) == before.reading(path):
        raise InputError("move.to: the control already stands there.")
    return after


def _check_words(step: StepFields, scene: Scene) -> None:
    texts = {"text": step.text, "question": step.question, "explain": step.explain}
    for field, text in (texts | {"move.say": step.move.say if step.move else ""}).items():
        with _prefix_errors(f"{field}: "):
            list(pieces(text))
            scene.check_text(text)
    with _prefix_errors("claims: "):
        for claim in step.claims:
            scene.check_claim(claim)


def _flattened(
    scenario: Scenario, path: str, table: Mapping[str, Any]
) -> Iterator[tuple[str, Any]]:
    """TOML's nested tables as (dotted path, value) pairs. A setting that is a table stays whole."""
    for name, value in table.items():
        inner = f"{path}.{name}"
        whole = scenario.has_control(inner) and not isinstance(scenario.reading(inner), Settings)
        if isinstance(value, dict) and value and not whole:
            yield from _flattened(scenario, inner, value)
        else:
            yield inner, _empty_to_none(value)


def _empty_to_none(value: Any) -> Any:
    """The value with each empty table replaced by None, since TOML has no null."""
    if isinstance(value, dict):
        return {key: _empty_to_none(item) for key, item in value.items()} or None
    return list(map(_empty_to_none, value)) if isinstance(value, list) else value


@contextmanager
def _prefix_errors(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}{error}") from None
