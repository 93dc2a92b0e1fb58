"""A lesson as a page to print or post, with or without its answers."""

import base64
from dataclasses import dataclass
from pathlib import Path

from core.figures.document import picture, render_page
from core.figures.fonts import font_warnings
from core.figures.pages import plots_of
from core.figures.plot import Plot
from core.files import write_atomically
from core.lessons.glossary import FORMULA, glossary, pieces
from core.lessons.lesson import Lesson, Step
from core.lessons.maths import picture_of
from core.lessons.words import Words, words_of
from core.progress import Job, Progress, stage


@dataclass(frozen=True)
class _Section:
    step: Step
    words: Words
    before: list[Plot]
    after: list[Plot]


def write_handout(lesson: Lesson, path: Path, answers: bool) -> Job[Path]:
    """Write the lesson as HTML. Explanations and after-move plots appear only with `answers`."""
    sections = []
    for done, step in enumerate(lesson.steps):
        share = done / len(lesson.steps), (done + 1) / len(lesson.steps)
        sections.append((yield from stage(_section(step, answers), *share)))
    texts = [text for section in sections for text in section.words.shown(answers)]
    texts += lesson.recap * answers
    keys = dict.fromkeys(key for text in texts for _, key in pieces(text))
    terms = [glossary()[key] for key in keys if key not in ("", FORMULA)]
    page = render_page(
        "handout.html",
        lesson=lesson,
        sections=sections,
        answers=answers,
        terms=terms,
        pieces=pieces,
        formula=_formula,
    )
    write_atomically(path, page)
    return path


def _formula(tex: str) -> str:
    """A data URI of the formula, at three times the size of the page's text."""
    return "data:image/png;base64," + base64.b64encode(picture_of(tex, 54, "black")).decode()


def _section(step: Step, answers: bool) -> Job[_Section]:
    before = yield from plots_of(step.scene.before, step.show)
    after = (yield from plots_of(step.scene.after, step.show)) if answers and step.control else []
    yield from font_warnings([*before, *after])
    for plots in (before, after):
        for plot in plots:
            yield Progress(f"Drawing {plot.name}", 1.0)
            picture(plot, "page" if plot is plots[0] else "column")
    return _Section(step, (yield from words_of(step)), before, after)
