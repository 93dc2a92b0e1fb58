"""The sliders that set the simulator's faults, built from the network's dials."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.adapt.network import Discrete, Network
from core.adapt.network.shifts import all_shifts, first_shift
from core.adapt.settings import AdaptSettings
from core.adapt.simulation.faults import FAULTS, dials
from core.adapt.simulation.faults.fault import Dial, Value
from core.adapt.simulation.faults.table import with_share
from core.figures.palette import Ink
from core.settings import Number
from gui.widgets.choices import dropdown
from gui.widgets.holder import Holder
from gui.widgets.layout import Section, column, holder
from gui.widgets.parts import named
from gui.widgets.slider import NumberSlider
from gui.widgets.text import Label

MOST_UNFOLDED, MOST_SLIDERS = 9, 100
"""A network with more shows one node's sliders at a time."""
HEADING = "How the world shifts"


class Dials(QWidget):
    moved = Signal(str, object)
    """A dial's name and its new value."""
    picked = Signal(str)
    """The node whose sliders the user wants."""
    released = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._content = Holder()
        self.setLayout(column(self._content))
        self._followers: list[Callable[[], None]] = []
        self._node, self._row = "", 0

    def follow(self, settings: AdaptSettings) -> None:
        self._settings, network = settings, settings.network
        if settings.recording:
            self._content.hold(settings.recording.source, self._recorded)
        elif _fits(network):
            self._content.hold(_rebuild_key(network), self._every_node)
        else:
            self._pick(network, settings.view.chosen)
            self._content.hold((_rebuild_key(network), self._node, self._row), self._one_node)
        for follower in self._followers:
            follower()

    @property
    def held(self) -> bool:
        return any(slider.track.isSliderDown() for slider in self.findChildren(NumberSlider))

    def _recorded(self) -> QWidget:
        recording, self._followers = self._settings.recording, []
        assert recording
        source = recording.source or "a table"
        text = f"The events come from {source}, so their true shifts are unknown."
        if recording.unused:
            text += f" Columns that name no node: {', '.join(recording.unused[:8])}."
        return Section("Your events", Label(text, wrap=True, ink=Ink.MUTED))

    def _every_node(self) -> QWidget:
        network, self._followers = self._settings.network, []
        sections: dict[str, list[QWidget]] = {HEADING: []}
        for dial in sorted(dials(network).values(), key=lambda dial: _rank(network, dial)):
            sections.setdefault(_section(network, dial), []).extend(self._sliders(dial))
        parts = (
            Section(title, *inside, folded=title != HEADING) for title, inside in sections.items()
        )
        return holder(column(*parts, spacing=2))

    def _pick(self, network: Network, chosen: str) -> None:
        """Select the node whose sliders are shown: that of `chosen`, or else the default."""
        shift = all_shifts(network).get(chosen)
        name = shift.node if shift else chosen
        if name not in network.by_name:
            name = first_shift(network).node
        if name != self._node or self._row >= len(network.rows(network[name])):
            self._node, self._row = name, 0

    def _one_node(self) -> QWidget:
        network, self._followers = self._settings.network, []
        node = network[self._node]
        options = {name: name for name in network.by_name}
        nodes = named(dropdown("Node", "The node to shift", options), "adapt.shifted-node")
        nodes.set_value(node.name)
        nodes.edited.connect(self.picked.emit)
        parts: list[QWidget] = [nodes]
        own = [dial for dial in dials(network).values() if dial.node == node.name]
        if len(given := network.rows(node)) > 1:
            parents = ", ".join(parent.name for parent in network.discrete_parents(node))
            options = {str(i): ", ".join(states) for i, states in enumerate(given)}
            rows = named(
                dropdown(f"Given {parents}", "The row to shift", options),
                "adapt.shifted-row",
            )
            rows.set_value(str(self._row))
            rows.edited.connect(self._pick_row)
            parts.append(rows)
            own = [dial for dial in own if dial.row in (self._row, None)]
        sliders = (slider for dial in own for slider in self._sliders(dial))
        return Section(HEADING, *parts, *sliders)

    def _pick_row(self, row: str) -> None:
        self._row = int(row)
        self.follow(self._settings)

    def _sliders(self, dial: Dial) -> list[QWidget]:
        network = self._settings.network
        if not isinstance(dial.rest, tuple):
            slider = self._slider(_number(network, dial), dial.rest)
            slider.edited.connect(partial(self.moved.emit, dial.name))
            self._followers.append(lambda: slider.set_value(self._values(dial)[0]))
            return [named(slider, f"adapt.{dial.name}")]
        return [
            named(
                holder(column(*self._row_sliders(dial, dial.rest), spacing=4)), f"adapt.{dial.name}"
            )
        ]

    def _row_sliders(self, dial: Dial, rest: tuple[float, ...]) -> list[QWidget]:
        network, given = self._settings.network, ", ".join(dial.given)
        node, number = network.discrete(dial.node), FAULTS[dial.fault].slider(network, dial)
        allowed = [p > 0 or node.free_zeros for p in rest]
        sliders: list[QWidget] = []
        for i, state in enumerate(node.states):
            movable = allowed[i] and sum(allowed) > 1
            help = (
                number.help if movable else "The table's zeros stay zero. The editor can free them."
            )
            label = f"{state} given {given}" if given and _fits(network) else state
            slider = self._slider(replace(number, label=label, help=help), rest[i])
            slider.setEnabled(movable)
            slider.edited.connect(
                lambda p, i=i: self.moved.emit(
                    dial.name, with_share(self._values(dial), i, p, allowed)
                )
            )
            self._followers.append(partial(self._show_share, slider, dial, i))
            sliders.append(named(slider, f"adapt.{dial.name}.{state}"))
        return sliders

    def _slider(self, number: Number, rest: float) -> NumberSlider:
        slider = NumberSlider(number, rest, Ink.DEPLOYED)
        slider.track.sliderReleased.connect(self.released)
        return slider

    def _show_share(self, slider: NumberSlider, dial: Dial, state: int) -> None:
        slider.set_value(self._values(dial)[state])

    def _values(self, dial: Dial) -> tuple[float, ...]:
        value: Value = self._settings.dial(dial.name)
        return value if isinstance(value, tuple) else (value,)


def _rank(network: Network, dial: Dial) -> tuple[bool, ...]:
    """A sort key: tables last, sensors before hidden nodes, and dials for one row later."""
    is_table = isinstance(dial.rest, tuple)
    return is_table, not (is_table or network[dial.node].observed), bool(dial.given)


def _section(network: Network, dial: Dial) -> str:
    usual = "Offsets the model rules out" if dial.name in network.fixed else HEADING
    return FAULTS[dial.fault].heading(network[dial.node]) or usual


@lru_cache(maxsize=2)
def _rebuild_key(network: Network) -> list[object]:
    """All that the sliders depend on, so that they are rebuilt only when it changes."""

    def look(dial: Dial) -> object:
        node = network[dial.node]
        table = isinstance(node, Discrete) and (node.states, node.parents, node.free_zeros)
        return dial, _number(network, dial), table, _section(network, dial), _rank(network, dial)

    return list(map(look, dials(network).values()))


@lru_cache(maxsize=2)
def _fits(network: Network) -> bool:
    """Whether there is room for every node's sliders at once."""
    every = dials(network).values()
    unfolded = sum(not FAULTS[dial.fault].heading(network[dial.node]) for dial in every)
    sliders = sum(len(dial.rest) if isinstance(dial.rest, tuple) else 1 for dial in every)
    return 0 < unfolded <= MOST_UNFOLDED and sliders <= MOST_SLIDERS


def _number(network: Network, dial: Dial) -> Number:
    """The fault's slider, with the symbol of the shift variable of that name, if it is short."""
    number, variable = FAULTS[dial.fault].slider(network, dial), all_shifts(network).get(dial.name)
    short = variable.symbol if variable and len(variable.symbol) < 5 else ""
    return replace(number, symbol=number.symbol or short)
