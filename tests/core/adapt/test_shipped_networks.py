import networkx as nx
import numpy as np
import pytest

from core.adapt.network import shipped, shipped_names
from core.adapt.playback.log import Score
from core.adapt.playback.result import infer
from core.adapt.settings import AdaptSettings
from core.progress import finish

DRAGS = {
    "clinic": ("Ear.offset", 2.0),
    "crates": ("A.offset", 20.0),
    "pump": ("Heat.offset", 15.0),
    "road": ("Laser2.offset", 25.0),
}


def played(name, shifts, seed):
    settings = AdaptSettings().opened(shipped(name)).moved(shifts)
    result = finish(infer(settings.changed({"events": 40, "seed": seed})))
    errors = [result.run.log.score(score).mean() for score in (Score.FIXED, Score.ADAPTING)]
    return errors, [estimate.shift.name for estimate in result.posterior.culprits()]


def test_every_story_is_checked():
    assert shipped_names() == ["paper", *DRAGS]


@pytest.mark.parametrize("name", DRAGS)
def test_the_drag_in_the_story_hurts_the_fixed_model_and_is_found(name):
    shift, size = DRAGS[name]
    assert f"up by {size:g}" in shipped(name).story
    errors, culprits = zip(*(played(name, {shift: size}, seed) for seed in range(3)), strict=True)
    fixed, adapting = np.mean(errors, axis=0)
    assert fixed > 0.4
    assert adapting < 0.1
    assert culprits.count([shift]) >= 2


@pytest.mark.parametrize("name", DRAGS)
def test_without_a_shift_both_models_are_right_and_nothing_is_blamed(name):
    errors, culprits = played(name, {}, 0)
    assert max(errors) < 0.1
    assert culprits == []


def test_the_pump_has_a_loop_and_the_road_two_like_slices():
    assert nx.cycle_basis(nx.Graph({node.name: node.parents for node in shipped("pump").nodes}))
    road = shipped("road")
    midnight, dawn = ({n[:-1] for n in road.by_name if n.endswith(time)} for time in "12")
    assert midnight == dawn
    assert road["Road2"].parents == ("Road1",)


def test_the_crates_are_the_papers_network_under_other_words():
    def numbers(name):
        return [node.model_dump(exclude={"title", "states"}) for node in shipped(name).nodes]

    assert numbers("crates") == numbers("paper")
