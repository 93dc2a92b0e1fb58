import csv
import json
from datetime import timedelta

import numpy as np
import pytest

from core.adapt.network import shipped_names
from core.cli import run_command
from core.errors import InputError
from core.figures.palette import Ink
from core.figures.plot import Axis, Curve, Plot, Points
from core.homework.making import make_homework
from core.homework.papers import Assignment, HomeworkKey
from core.homework.roster import file_stems, read_students
from core.homework.stored_plots import restored, stored
from core.homework.weeks import HOMEWORK_WEEKS
from core.lessons.detect_cases import CASEBOOKS
from core.progress import finish

SECRET = "zebra crossing ☂"


def made(folder, students, secret=SECRET, week=1):
    folder.mkdir(exist_ok=True)
    (roster := folder / "class.txt").write_text("\n".join(students), "utf-8")
    return finish(make_homework(secret, roster, folder, week))


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    return made(tmp_path_factory.mktemp("homework"), ["Ann", "=Bo", "Cy", "Di"])


def test_the_weeks_cover_every_casebook_and_network():
    places = [place for week in HOMEWORK_WEEKS.values() for place in week.places]
    # The crates are the paper's network under other words.
    assert sorted([*places, "paper"]) == sorted([*CASEBOOKS, *shipped_names()])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_each_line_gets_its_own_name_and_a_safe_file(tmp_path, encoding):
    (path := tmp_path / "c.txt").write_text("Zoë\r\n\n  \nzoë \nZoë\n../a:b\x07\n", encoding)
    students = read_students(path)
    assert students == ["Zoë", "zoë", "Zoë (2)", "../a:b\x07"]
    assert file_stems(students) == ["Zoë", "zoë (2)", "Zoë (2) (2)", ".._a_b_"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\n", "not 0"), (b"a\n" * 1001, "not 1,001"), (b"Zo\xeb", "UTF-8"), (b"a" * 201, "200")],
)
def test_other_lists_are_refused(tmp_path, content, cause):
    (path := tmp_path / "c.txt").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_students(path)


def test_a_stored_plot_is_drawn_as_it_was():
    line = Curve(np.array([0, np.nan]), np.array([1.5, 2]), ink=Ink.TRUTH, dash="dotted")
    plot = Plot("p", "T", Axis("x", (0, 1), ticks=((0, "a"),)), Axis("", (0, 2)), [line])
    back = restored(json.loads(json.dumps(stored(plot))))
    assert (back.title, back.x) == ("T", plot.x) and back.marks[0].looks_like(line)


def test_mysteries_depend_on_the_secret_and_the_student_alone(homework, tmp_path):
    assert len({entry.truths for entry in HomeworkKey.read(homework.key).students}) == 4
    cy = homework.assignments[2].read_bytes()
    assert made(tmp_path / "same", ["Cy"]).assignments[0].read_bytes() == cy
    other = made(tmp_path / "other", ["Cy"], "another").assignments[0]
    assert json.loads(other.read_bytes())["mysteries"] != json.loads(cy)["mysteries"]
    with pytest.raises(InputError, match="already holds homework"):
        made(tmp_path / "same", ["Cy"], "another")


def test_an_assignment_holds_evidence_and_no_truth(tmp_path):
    (roster := tmp_path / "class.txt").write_text("Ann")
    words = ["homework", "make", "--seed", SECRET, "--students", str(roster)]
    assert run_command([*words, "--out", str(tmp_path)]) == 0
    (path,) = (tmp_path / "assignments").glob("*Ann*")
    text, (solved,) = path.read_text("utf-8"), HomeworkKey.read(tmp_path / "key.json").students
    for leak in (SECRET, '"seed"', '"sample"', '"shift"', '"answer', '"TRUTH"', *solved.truths):
        assert leak not in text
    mysteries = Assignment.read(path).mysteries
    assert len({mystery.pictures[-1].title for mystery in mysteries}) == 6
    for mystery, right in zip(mysteries, solved.answers, strict=True):
        assert all(a in q.options for a, q in zip(right, mystery.questions, strict=True))
    batch = [m for m in mysteries[0].pictures[0].marks if m.ink is Ink.DEPLOYED]
    assert [(type(mark), len(mark.x)) for mark in batch] == [(Points, 200)]  # Not split by label.

    path.write_text(text.replace("Ann", "Bob"), "utf-8")
    with pytest.raises(InputError, match="damaged or edited"):
        Assignment.read(path)


def test_marking_names_bad_files_and_lists_every_student(homework, tmp_path, capsys):
    key = HomeworkKey.read(homework.key).students
    ann, bo, cy, _ = (
        Assignment.read(path).hand_in(entry.answers)
        for path, entry in zip(homework.assignments, key, strict=True)
    )
    (tmp_path / "inner").mkdir()
    ann.write(tmp_path / "inner" / "ann.json")
    (first, *rest), earlier = bo.answers, bo.saved - timedelta(hours=1)
    bo.changed({"answers": (("", "wrong", first[2]), *rest)}).write(tmp_path / "bo.json")
    bo.changed({"saved": earlier}).write(tmp_path / "a-duplicate.json")
    cy.changed({"assignment": "0" * 32}).write(tmp_path / "foreign.json")
    cy.changed({"student": "Di"}).write(tmp_path / "renamed.json")
    cy.changed({"answers": cy.answers[1:]}).write(tmp_path / "short.json")
    (tmp_path / "cut.json").write_bytes((tmp_path / "bo.json").read_bytes()[:90])
    (tmp_path / "essay.pdf").write_bytes(b"%PDF\xff\x00")
    (tmp_path / "unanswered.json").write_bytes(homework.assignments[3].read_bytes())
    bad = {path.name for path in tmp_path.glob("*.*")} - {"bo.json"}

    words, out = ["homework", "mark", str(homework.key), str(tmp_path)], tmp_path / "marks.csv"
    for _ in range(2):
        assert run_command([*words, "--out", str(out), "--json"]) == 0
        assert {each["file"] for each in json.loads(capsys.readouterr().out)["not_marked"]} == bad
    _, *rows = csv.reader(out.read_text("utf-8-sig").splitlines())
    assert [row[:4] + row[5:8] for row in rows] == [
        ["Ann", "marked", "9", "9", "1", "1", "1"],
        ["'=Bo", "newest of 2", "7", "9", "", "0", "1"],
        ["Cy", "no hand-in", "0", "9", "", "", ""],
        ["Di", "no hand-in", "0", "9", "", "", ""],
    ]
    for source in (homework.key, tmp_path / "bo.json"):
        assert run_command([*words, "--out", str(source)]) == 2
        assert "already an input" in capsys.readouterr().err
