"""The network's editor: its graph, and one node's name, parents, parameters, role and shifts."""

from collections.abc import Callable
from functools import partial
from math import floor, log10

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from core.adapt.network import Discrete, Gaussian, Network, Node, editing
from core.adapt.network.scales import marginals, offset_sd
from core.adapt.network.shifts import all_shifts, first_shift, shifts_of
from core.adapt.restructuring import restructured
from core.adapt.settings import AdaptSettings
from core.errors import InputError
from core.figures.palette import Ink
from core.settings import Choice, Number, Switch
from gui.dialogs import Dialog
from gui.pages.adapt.graph_editor import GraphEditor
from gui.pages.adapt.parameters import Parameters, typed_into
from gui.pages.page import Page
from gui.session import as_labelled
from gui.widgets.choices import Checklist, Toggle, dropdown
from gui.widgets.fields import TextField, listed
from gui.widgets.form import E
from gui.widgets.holder import Holder
from gui.widgets.layout import Card, Section, button, column, holder, row, scrolled
from gui.widgets.parts import named
from gui.widgets.slider import NumberSlider
from gui.widgets.status import Banner
from gui.widgets.text import Label


class Inspector(Dialog):
    """Edits go straight into the settings, so the picture follows and Undo works."""

    def __init__(self, page: Page[AdaptSettings]) -> None:
        super().__init__(page, "Edit the network")
        self._page, self._name = page, ""
        self._followers: list[Callable[[], None]] = []
        self._content, self.problem = Holder(), Banner(problem=True)
        self.graph = named(GraphEditor(), "editor")
        self.graph.chosen.connect(lambda name: page.change({"view.chosen": name}))
        self.graph.edited.connect(self._restructure)
        history = page.session.history
        tools: dict[str, tuple[str, Callable[[], object], str]] = {
            "add-state": ("Add discrete", partial(self._add, "discrete"), "A node with states."),
            "add-sensor": ("Add Gaussian", partial(self._add, "gaussian"), "A node with readings."),
            "delete": ("Delete", self._delete, "Remove the selected node."),
            "new": ("Start afresh", self._start_afresh, "Begin a network with one node."),
            "undo": ("Undo", history.undo, "Take back the last change."),
        }
        buttons = (
            named(button(text, act, help=help), f"inspector.{key}")
            for key, (text, act, help) in tools.items()
        )
        form = Card("", scrolled(column(self._content, None, margins=(0, 0, 8, 0))))
        body = row(column(self.graph, row(*buttons), stretch=[1]), form, stretch=[3, 2])
        self.setLayout(column(self.problem, body, stretch=[0, 1], margins=(10, 10, 10, 10)))
        self.resize(1120, 640)
        QShortcut(QKeySequence.StandardKey.Undo, self, history.undo)
        QShortcut(QKeySequence.StandardKey.Redo, self, history.redo)

    @property
    def _network(self) -> Network:
        return self._page.settings.network

    def follow(self) -> None:
        network, chosen = self._network, self._page.settings.view.chosen
        shift = all_shifts(network).get(chosen)
        names = (shift.node if shift else chosen, self._name, first_shift(network).node)
        self._name = next(name for name in names if name in network.by_name)
        shape = [(n.name, n.kind, n.parents, getattr(n, "states", ())) for n in network.nodes]
        self._content.hold((self._name, shape), self._build)
        for follower in self._followers:
            follower()
        self.graph.follow(network, self._name)

    def _restructure(
        self, edit: Callable[[Network], Network], renames: dict[str, str] | None = None
    ) -> None:
        """Make an edit of the graph, as one step to undo."""
        try:
            network = edit(self._network)
            new = [name for name in network.by_name if name not in self._network.by_name]
            settings = restructured(self._page.settings, network, renames or {})
        except InputError as error:
            self.problem.say(as_labelled(error))
            self.follow()
            return
        self.problem.hide()
        self._page.adopt(settings.changed({"view.chosen": new[0]} if new else {}))

    def _add(self, kind: str) -> None:
        self._restructure(partial(editing.added, kind=kind))

    def _delete(self) -> None:
        self._restructure(partial(editing.removed, name=self._name))

    def _start_afresh(self) -> None:
        self._page.adopt(self._page.settings.opened(editing.blank()))

    def _structure(self, node: Node) -> list[QWidget]:
        """The fields that change the graph. The list of parents is the keyboard's way to draw."""
        name, network = node.name, self._network
        title = named(TextField("Name", "What tables and sliders call it.", ""), "inspector.name")
        title.edited.connect(
            lambda new: self._restructure(partial(editing.renamed, old=name, new=new), {name: new})
        )
        self._followers.append(lambda: title.set_value(name))
        options = {other: other for other in network.by_name if other != name}
        parents = named(
            Checklist(Choice("", options, help="An arrow from this node.")), "inspector.parents"
        )
        parents.edited.connect(lambda chosen: self._relink(name, chosen))
        self._followers.append(lambda: parents.set_value(self._network[name].parents))
        fields: list[QWidget] = [title]
        if isinstance(node, Discrete):
            states = named(TextField("States", "Parted by commas.", "", listed), "inspector.states")
            states.edited.connect(
                lambda new: self._restructure(partial(editing.with_states, name=name, states=new))
            )
            self._followers.append(lambda: states.set_value(self._network.discrete(name).states))
            fields.append(states)
        return [holder(row(*fields)), Section("Parents", parents, folded=True)]

    def _relink(self, child: str, chosen: tuple[str, ...]) -> None:
        for parent in set(chosen).symmetric_difference(self._network[child].parents):
            edit = editing.linked if parent in chosen else editing.unlinked
            self._restructure(partial(edit, parent=parent, child=child))

    def _build(self) -> QWidget:
        network, name, self._followers = self._network, self._name, []
        node, options = network[name], {other: other for other in network.by_name}
        nodes = named(dropdown("Node", "The node to inspect", options), "inspector.node")
        nodes.set_value(name)
        nodes.edited.connect(lambda other: self._page.change({"view.chosen": other}))
        target = self._bound(
            "target",
            dropdown("Target", "The node whose prediction is scored", options),
            lambda: self._network.target,
            lambda other: self._network.changed({"target": other}),
        )
        observed = self._field(
            "observed", Toggle(Switch("Observed", help="Whether events show this node"))
        )
        table = self._bound(
            "parameters",
            Parameters(network, node),
            lambda: self._network[name],
            lambda cell: self._network.with_node(name, **typed_into(self._network[name], *cell)),
        )
        free = [
            self._shift_toggle(shift.name, f"{shift.symbol} may shift")
            for shift in shifts_of(network, node)
        ]
        priors = self._table_priors() if isinstance(node, Discrete) else self._gaussian_priors(node)
        form = Label(_form(network, node), wrap=True, ink=Ink.MUTED)
        return holder(
            column(
                row(nodes, target),
                *self._structure(node),
                observed,
                Section("Parameters", form, table),
                Section("Shifts and their priors", *priors, *free),
            )
        )

    def _table_priors(self) -> list[QWidget]:
        help = "A shifted row is Dirichlet(concentration × row): the larger, the smaller a shift."
        concentration = NumberSlider(
            Number("Concentration", 0.1, 10_000, step=0.1, log=True, help=help), 10.0
        )
        zeros = Toggle(
            Switch("Zeros may shift", help="Let a shift make an impossible state possible")
        )
        return [self._field("concentration", concentration), self._field("free_zeros", zeros)]

    def _gaussian_priors(self, node: Gaussian) -> list[QWidget]:
        name, scale = (
            node.name,
            10.0 ** max(-5, floor(log10(marginals(self._network)[node.name][1]))),
        )

        def spread() -> float:
            current = self._network[name]
            assert isinstance(current, Gaussian)
            return offset_sd(self._network, current)

        help = "An offset is N(0, sd²) if it shifts."
        number = Number(
            "Prior sd of an offset", scale / 10, scale * 100, step=scale / 100, log=True, help=help
        )
        offsets = self._bound(
            "offset_sd",
            NumberSlider(number, spread()),
            spread,
            lambda sd: self._network.with_node(name, offset_sd=sd),
        )
        help = "The noise is multiplied by exp(u), where u is N(0, sd²) if it shifts."
        noise = NumberSlider(
            Number("Prior sd of the log noise", 0.01, 2, step=0.01, help=help), 0.4
        )
        return [offsets, self._field("noise_sd", noise)]

    def _shift_toggle(self, shift: str, label: str) -> Toggle:
        def with_freedom(free: bool) -> Network:
            others = [name for name in self._network.fixed if name != shift]
            return self._network.changed({"fixed": others + [shift] * (not free)})

        toggle = Toggle(Switch(label, help="Switch off to hold this shift at zero"), Ink.SHIFT)
        return self._bound(shift, toggle, lambda: shift not in self._network.fixed, with_freedom)

    def _field(self, field: str, editor: E) -> E:
        name = self._name
        return self._bound(
            field,
            editor,
            lambda: getattr(self._network[name], field),
            lambda value: self._network.with_node(name, **{field: value}),
        )

    def _bound(
        self, name: str, editor: E, read: Callable[[], object], write: Callable[..., Network]
    ) -> E:
        assert isinstance(editor, QWidget)
        named(editor, f"inspector.{name}")
        editor.edited.connect(partial(self._write, write))
        self._followers.append(lambda: editor.set_value(read()))
        return editor

    def _write(self, write: Callable[..., Network], value: object) -> None:
        try:
            edited = self._page.settings.changed({"network": write(value)})
        except InputError as error:
            self.problem.say(as_labelled(error))
            self.follow()
        else:
            self.problem.hide()
            self._page.change({"network": edited.network})


def _form(network: Network, node: Node) -> str:
    given = ", ".join(parent.name for parent in network.discrete_parents(node))
    rows = f" There is one row for each state of {given}." if given else ""
    if isinstance(node, Discrete):
        return f"The probability of each state of {node.name}. A shift replaces the rows.{rows}"
    terms = "".join(f" + weight × {parent.name}" for parent in network.continuous_parents(node))
    return (
        f"{node.name} is normal, with mean intercept{terms} + Δ{node.name}, "
        f"and standard deviation sd × Δ{node.name} noise.{rows}"
    )
