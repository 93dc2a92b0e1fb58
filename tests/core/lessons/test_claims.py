import pytest

from core.lessons.checking import check_claims
from core.lessons.claims import Scene
from core.lessons.files import find_lesson
from core.lessons.glossary import FORMULA, pieces
from core.lessons.shipped import shipped_files
from core.lessons.words import words_of
from core.progress import finish
from core.scenario import Scenario


@pytest.mark.parametrize("name", shipped_files())
def test_every_claim_holds_on_the_lessons_own_seed(name):
    lesson = find_lesson(name)
    findings = finish(check_claims(lesson))
    assert len(findings) >= 3
    assert [finding for finding in findings if not finding.holds] == []
    for step in lesson.steps:
        said = pieces("\n".join(finish(words_of(step))))
        assert not set("{}") & set("".join(words for words, key in said if key != FORMULA))


@pytest.mark.parametrize(
    "claim, holds",
    [
        ("error > before.error + 0.05", True),
        ("error < before.error + 0.05", False),
        ("before.error >= error - 0.05", False),
        ("error > before.error * 1000", False),
        ("0.5 > error", True),
    ],
)
def test_a_claim_can_fail(claim, holds):
    scene = Scene(Scenario().changed({"detect.shift.zeta": 0.0}), Scenario())
    assert finish(scene.holds(claim)) is holds


def test_another_seed_gives_another_classifier():
    scene = Scene(Scenario(), Scenario())
    assert finish(scene.filled("{error}")) != finish(scene.reseeded(7).filled("{error}"))
