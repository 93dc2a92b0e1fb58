import json
import re

import pytest
from hypothesis import HealthCheck, given, settings

from core.cli import run_command
from core.errors import InputError
from core.figures.formula import typeset
from core.lessons.files import add_step, find_lesson, open_lesson
from core.lessons.glossary import glossary, pieces
from core.lessons.shipped import shipped_files
from core.scenario import Scenario, open_scenario
from tests.strategies import damaged, scenarios

LESSON = """\
format = "shift-lab-lesson"
version = 1
title = "Mine <b>too</b>"  # a comment
page = "adapt"
set.timeline = []

[[step]]
title = "First"

[[step]]
title = "Second"
set = { B.offset = 2.0, events = 5 }
show = ["network"]
text = "A [[shift variable|Δ]] & <script>"
question = "Which?"
options = ["This", "That"]
answer = "That"
move = { setting = "A.offset", to = 9.0, say = "Drag it." }
explain = "It is {size.A.offset}, a secret."
claims = ["size.A.offset > 5"]
"""
reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.toml").write_text(LESSON, "utf-8")
    return tmp_path / "mine.toml"


def test_a_step_sets_its_scenario_before_and_after_the_move(file):
    scene = open_lesson(file).steps[1].scene
    dials = [
        [each.adapt.dial(f"{node}.offset") for node in "AB"] for each in (scene.before, scene.after)
    ]
    assert dials == [[0, 2], [9, 2]] and scene.after.adapt.events == 5


@pytest.mark.parametrize(
    "right, wrong, named",
    [
        ("events = 5", "events = -5", "Step 2, set: adapt.events: should be greater"),
        ("B.offset", "Z.offset", "Step 2, set: .*no shift Z.offset"),
        ('"network"', '"netwrok"', 'Step 2, show: .*"netwrok"'),
        ("shift variable|", "gremlin|", 'Step 2, text: "gremlin" is not in the glossary'),
        ('answer = "That"', 'answer = "Those"', "Step 2, answer: "),
        ('setting = "A.offset"', 'setting = "moved"', "Step 2, move.setting: "),
        ("to = 9.0", 'to = "far"', "Step 2, move.to: "),
        ("to = 9.0", "to = 0.0", "Step 2, move.to: the control already stands there"),
        ("{size.A.offset}", "{__import__}", "Step 2, explain: .*not a number of this page"),
        ("offset > 5", "offset is big", "Step 2, claims: "),
        ('title = "First"', 'titel = "First"', "Step 1, title: this is missing"),
        ('page = "adapt"', 'page = "adopt"', "page: should be"),
        ("version = 1", "version = 9", "newer Shift Lab"),
        ('"Which?"', '"Which?', "line 15"),
    ],
)
def test_a_mistake_is_reported_with_its_step_and_field(file, right, wrong, named):
    file.write_text(LESSON.replace(right, wrong), "utf-8")
    with pytest.raises(InputError, match=f"Cannot open mine.toml. .*{named}"):
        open_lesson(file)


def test_notepads_habits_make_no_difference(file):
    clean = open_lesson(file)
    file.write_text(LESSON, "utf-8-sig", newline="\r\n")
    assert open_lesson(file) == clean


@settings(reusing_files, max_examples=200)
@given(damaged(LESSON.encode()))
def test_damage_gives_a_message_or_a_lesson(file, content):
    file.write_bytes(content)
    try:
        assert open_lesson(file).steps
    except InputError as error:
        assert str(error).startswith("Cannot open mine.toml. ")


@reusing_files
@given(scenarios)
def test_a_saved_view_comes_back_exactly(file, scenario):
    file.write_text(LESSON, "utf-8")
    assert add_step(file, scenario, "Third", 'With "quotes"\nand lines') == 3
    assert open_lesson(file).steps[2].scene.before.for_figure() == scenario.for_figure()
    assert file.read_text("utf-8").startswith(LESSON)


def test_a_view_with_another_network_starts_a_new_file(tmp_path):
    adapt = Scenario().adapt.opened("pump")
    node = next(node.name for node in adapt.network.nodes if node.observed)
    scenario = Scenario(page="adapt", adapt=adapt.changed({"evidence": [(node, None)]}))
    assert add_step(tmp_path / "new.toml", scenario, "Pump", "") == 1
    assert open_lesson(tmp_path / "new.toml").steps[0].scene.before == scenario


def test_a_step_that_is_refused_leaves_the_file_alone(file):
    with pytest.raises(InputError, match="Step 3, text"):
        add_step(file, Scenario(), "Third", "[[gremlin]]")
    assert file.read_text("utf-8") == LESSON


def test_the_command_lists_the_lessons(capsys):
    assert run_command(["lessons", "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)
    assert len(listed) == 20
    assert listed == [{"id": name, "title": find_lesson(name).title} for name in shipped_files()]


@pytest.mark.parametrize("answers", [False, True])
def test_a_handout_is_self_contained_and_hides_answers_unless_asked(file, answers):
    out = file.with_suffix(".html")
    assert (
        run_command(
            ["lessons", "--handout", str(file), "--out", str(out), *["--answers"] * answers]
        )
        == 0
    )
    page = out.read_text("utf-8")
    assert "Which?" in page and "Mine &lt;b&gt;too" in page and "<script>" not in page
    assert all(source.startswith("data:") for source in re.findall(r'(?:src|href)="([^"]*)', page))
    assert page.count("<img") == 5 + answers
    assert ("a secret" in page) == ("☒ That" in page) == answers


def test_a_lessons_figures_are_exported_with_their_steps_scenario(tmp_path):
    assert run_command(["export", "accuracy", "--out", str(tmp_path), "--format", "png"]) == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        f"accuracy-{n}-scene.png" for n in range(1, 5)
    ]
    assert open_scenario(tmp_path / "accuracy-3-scene.png").detect.shift.zeta == 4.5


def test_every_formula_can_be_typeset():
    pictures = {
        typeset(tex, 12, "#000000") for entry in glossary().values() for tex in entry.formulas
    }
    assert len(pictures) == sum(len(entry.formulas) for entry in glossary().values()) > 30


@pytest.mark.parametrize(
    "version, expected",
    [
        (1, [("Pay $a$ for ", ""), ("prior shift", "label-shift"), ("", "")]),
        (2, [("Pay ", ""), ("a", "$"), (" for ", ""), ("prior shift", "label-shift"), ("", "")]),
    ],
)
def test_version_1_keeps_its_dollar_signs_and_its_glossary_links(tmp_path, version, expected):
    (file := tmp_path / "old.toml").write_text(
        f'format = "shift-lab-lesson"\nversion = {version}\ntitle = "T"\n'
        '[[step]]\ntitle = "S"\ntext = "Pay $a$ for [[prior shift]]"'
    )
    assert list(pieces(open_lesson(file).steps[0].fields.text)) == expected
