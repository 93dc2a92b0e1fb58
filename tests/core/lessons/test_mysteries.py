import json

import numpy as np
import pytest

from core.cli import run_command
from core.detect.study import Sampler
from core.errors import InputError
from core.lessons import adapt_measures, detect_measures
from core.lessons.adapt_mystery import in_network
from core.lessons.answer_key import parse_numbers
from core.lessons.detect_cases import CASEBOOKS
from core.lessons.detect_mystery import clear_case
from core.lessons.mysteries import MYSTERIES
from core.lessons.mystery import NO, UNKNOWABLE, UNLOCATABLE, YES
from core.progress import finish

NUMBERS = range(1, 17)


def answers(mystery):
    assert all(question.answer in question.options for question in mystery.questions)
    assert not mystery.scenario.reveal_truth
    return [question.answer for question in mystery.questions]


def test_detect_answers_follow_from_the_hidden_scenario():
    seen = set()
    for number in range(1, 41):
        mystery = finish(MYSTERIES["detect"](number))
        settings, (shifted, harmful, where) = mystery.scenario.detect, answers(mystery)
        world = settings.data
        points_moved = not np.array_equal(
            *(Sampler(world, 0).sample(s, 50, "test").x for s in (settings.shift, world.no_shift))
        )
        before = finish(detect_measures.training_error(settings))
        rise = finish(detect_measures.error(settings)) - before
        assert not (0.01 < rise < 0.05 if world.classes else 0 < rise < before)
        if points_moved or "audit" in mystery.brief:
            assert (shifted, harmful) == (YES if points_moved else NO, YES if rise > 0.02 else NO)
        else:
            assert shifted == harmful == UNKNOWABLE
        seen.add((shifted, harmful, where))
    assert len(seen) >= 12


@pytest.mark.parametrize("world", CASEBOOKS)
def test_every_culprit_can_be_drawn_clearly(world):
    book, rng = CASEBOOKS[world], np.random.default_rng(0)
    for culprit in (book.relabelled, *book.culprits):
        *_, before, after = finish(clear_case(world, culprit, bool(culprit.place), rng))
        assert after.is_worse_than(before) == culprit.harmful


def test_adapt_answers_follow_from_the_hidden_scenario():
    seen = set()
    for number in NUMBERS:
        mystery = finish(MYSTERIES["adapt"](number))
        settings, (shifted, harmful, where) = mystery.scenario.adapt, answers(mystery)
        nodes = [name.partition(".")[0] for name, _ in settings.timeline[0].shifts]
        long_run = settings.changed({"events": 600, "assumptions.prior": "none"})
        assert shifted == (YES if nodes else NO)
        assert harmful == (YES if finish(adapt_measures.fixed_error(long_run)) > 0.04 else NO)
        assert (where == UNLOCATABLE) == (len(nodes) == 3)
        assert len(nodes) != 1 or nodes[0] in where
        seen.add((harmful, len(nodes)))
    assert len(seen) >= 3


def test_three_offsets_alike_cannot_be_located():
    posed = (finish(in_network("crates", np.random.default_rng(seed))) for seed in range(40))
    ridge = next(m for m in posed if len(m.scenario.adapt.timeline[0].shifts) == 3)
    assert answers(ridge) == [YES, YES, UNLOCATABLE]


def test_the_answer_key_is_what_students_get(capsys, tmp_path):
    assert run_command(["lessons", "--answer-key", "20481234", "--json"]) == 0
    for row in json.loads(capsys.readouterr().out):
        mystery = finish(MYSTERIES[row["page"].lower()](20481234))
        assert [row["shifted"], row["harmful"], row["where"]] == answers(mystery)
    assert (
        run_command(["lessons", "--answer-key", "20481234", "--out", str(tmp_path / "key.html")])
        == 0
    )
    assert (tmp_path / "key.html").read_text("utf-8").count("<td>20481234</td>") == 2


def test_numbers_are_read_as_teachers_type_them():
    assert parse_numbers("1 - 3, 7;9\n 2\t11–12") == [1, 2, 3, 7, 9, 11, 12]


@pytest.mark.parametrize("text", ["", "x", "5-2", "1-5000", "99999999999"])
def test_other_lists_are_refused(text):
    with pytest.raises(InputError):
        parse_numbers(text)
