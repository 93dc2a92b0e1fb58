"""Where each week's mysteries are set."""

from typing import NamedTuple


class HomeworkWeek(NamedTuple):
    topic: str
    places: tuple[str, ...]
    """Detect's worlds, or shipped networks."""


HOMEWORK_WEEKS = {
    1: HomeworkWeek("the sine and the Gaussians", ("sine", "gaussians")),
    2: HomeworkWeek("Detect's other worlds", ("moons", "shortcut", "curve", "digits")),
    3: HomeworkWeek("networks", ("crates", "clinic", "pump", "road")),
}
