"""What the Adapt page shows first, judged against the simulator's truth."""

from typing import NamedTuple

from core.adapt.playback.log import Score
from core.adapt.playback.result import infer
from core.adapt.settings import AdaptSettings
from core.figures.adapt.wording import SHORTLIST
from core.progress import finish


class Opening(NamedTuple):
    true: bool
    """The shifted sensor alone is named, and its offset is right to within 1."""
    clear: bool
    """No other shift reaches the shortlist, and adapting gains ten points of error."""
    covered: bool
    """The 90% interval holds the truth, as it should nine times in ten."""


def opening(seed):
    settings = AdaptSettings().changed({"seed": seed})
    result, truth = finish(infer(settings)), settings.dial("A.offset")
    first, second, *_ = result.posterior.ranked()
    named = [estimate.shift.name for estimate in result.posterior.culprits()]
    gain = result.error(Score.FIXED) - result.error(Score.ADAPTING)
    return Opening(
        named == ["A.offset"] and not result.posterior.ridge and abs(first.mean - truth) < 1,
        second.p_shifted < SHORTLIST and round(gain, 6) >= 0.1,
        first.low <= truth <= first.high,
    )
