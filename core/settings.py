"""How a setting is declared. Forms, flags, scenario files and validation all come from here.

class Test(Settings):
    batch_size: Annotated[int, Number("Batch size", 5, 500, symbol="m", help="…")] = 50
"""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any, ClassVar, Protocol, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, ValidationError
from pydantic_core import CoreSchema, core_schema

from core.errors import InputError
from core.validation import SettingError, violations_of

KIND = "kind"


@dataclass(frozen=True, eq=False)
class Control:
    label: str
    _: KW_ONLY
    varies: bool = False
    """Whether its options or fields depend on which `Kind`s are chosen."""


@dataclass(frozen=True)
class Number(Control):
    """A bounded int or float, shown as a slider."""

    low: float
    high: float
    _: KW_ONLY
    help: str
    symbol: str = ""
    step: float = 1
    """What an arrow key adds. It also sets the decimals shown."""
    log: bool = False
    percent: bool = False
    """Stored as a fraction, shown in %."""

    def nearest(self, value: float) -> float:
        """The multiple of `step` within its range that is closest to the value."""
        snapped = round(round(value / self.step) * self.step, 6)
        return float(min(max(snapped, self.low), self.high))

    def __get_pydantic_core_schema__(self, kind: type, _: GetCoreSchemaHandler) -> CoreSchema:
        if kind is int:
            return core_schema.int_schema(ge=int(self.low), le=int(self.high), strict=True)
        return core_schema.float_schema(ge=self.low, le=self.high, strict=True, allow_inf_nan=False)


@dataclass(frozen=True, eq=False)
class Choice(Control):
    """One of several named options; on a `tuple[str, ...]` field, any number of them."""

    options: Mapping[str, str]
    """Stored name -> label."""
    _: KW_ONLY
    help: str

    def __get_pydantic_core_schema__(self, kind: type, _: GetCoreSchemaHandler) -> CoreSchema:
        one = core_schema.literal_schema(list(self.options))
        return one if kind is str else core_schema.tuple_schema([one], variadic_item_index=0)


@dataclass(frozen=True)
class Switch(Control):
    _: KW_ONLY
    help: str


@dataclass(frozen=True)
class Group(Control):
    """Nested settings under a heading."""

    _: KW_ONLY
    folded: bool = True
    moves_world: bool = False
    """Its sliders shift the data, and take the colour of deployed data."""


class Labelled(Protocol):
    @property
    def label(self) -> str: ...


def labels(registry: Mapping[str, Labelled]) -> dict[str, str]:
    """The options of a `Choice` among a registry's entries."""
    return {name: entry.label for name, entry in registry.items()}


MAX_SEED = 2**31 - 1
Seed = Annotated[int, Field(ge=0, le=MAX_SEED, strict=True)]


class Settings(BaseModel):
    """Frozen and hashable, so each stage of a computation is cached on the settings it reads."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def parse(cls, values: object) -> Self:
        """Validate plain data. The error names each field that is wrong."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise SettingError(violations_of(error, values)) from None

    @classmethod
    def controls(cls) -> Iterator[tuple[str, Control]]:
        """The fields that a form shows, in order."""
        for name, field in cls.model_fields.items():
            yield from ((name, note) for note in field.metadata if isinstance(note, Control))

    @classmethod
    def declared(cls, name: str) -> Any:
        """The `Control` declared on the field `name`."""
        return dict(cls.controls())[name]

    def control(self, path: str) -> Any:
        """The `Control` of the setting at a dotted path, given the kinds that are chosen."""
        name, _, rest = path.partition(".")
        if rest == KIND and isinstance(kinds := dict(self.controls()).get(name), Kinds):
            return kinds.choice
        return self.get(name).control(rest) if rest else self.declared(name)

    def sliders(self) -> dict[str, Number]:
        """Every `Number` control at any depth, by dotted path."""
        found: dict[str, Number] = {}
        for name, control in self.controls():
            if isinstance(control, Number):
                found[name] = control
            elif isinstance(control, Group):
                found |= {f"{name}.{path}": n for path, n in self.get(name).sliders().items()}
        return found

    def chosen_kinds(self) -> dict[str, str]:
        """The chosen kind of each `Kinds` group, by dotted path such as "classifier.kind"."""
        found: dict[str, str] = {}
        for name, value in self:
            if isinstance(value, Settings):
                found |= {f"{name}.{path}": kind for path, kind in value.chosen_kinds().items()}
        chosen = (name for name, control in self.controls() if isinstance(control, Kinds))
        return found | {f"{name}.{KIND}": self.get(name).kind for name in chosen}

    def get(self, path: str) -> Any:
        value: Any = self
        for name in path.split("."):
            if not isinstance(value, Settings) or name not in type(value).model_fields:
                raise AttributeError(path)
            value = getattr(value, name)
        return value

    def default(self, path: str) -> Any:
        """The declared default of the setting at a dotted path."""
        group, _, name = path.rpartition(".")
        return type(self.get(group) if group else self).model_fields[name].default

    def changed(self, changes: Mapping[str, object]) -> Self:
        """A validated copy with new values at dotted paths, such as `{"shift.zeta": 2.0}`.

        A group whose kind changes starts from that kind's defaults, before the other changes.
        """
        kinds = self.chosen_kinds() if any(path.endswith(KIND) for path in changes) else {}
        fresh = {
            path.removesuffix(f".{KIND}"): {KIND: kind}
            for path, kind in changes.items()
            if path in kinds and kind != kinds[path]
        }
        return (self._assigned(fresh) if fresh else self)._assigned(changes)

    def _assigned(self, changes: Mapping[str, object]) -> Self:
        values = dict(self)
        for path, value in changes.items():
            *groups, name = path.split(".")
            level = values
            for group in groups:
                if not isinstance(level.get(group), Settings | dict):
                    raise InputError(f"{path}: there is no such setting.")
                level[group] = dict(level[group])
                level = level[group]
            level[name] = value
        return self.parse(values)


class Kind(Settings):
    """An entry of a registry, with settings of its own. It declares `kind: Literal["a"] = "a"`."""

    kind: str
    label: ClassVar[str]


K = TypeVar("K", bound=Kind)


def registry(*entries: type[K]) -> dict[str, type[K]]:
    """The entries by kind. The first is the default."""
    return {entry.model_fields[KIND].default: entry for entry in entries}


@dataclass(frozen=True, eq=False)
class Kinds(Group):
    """A tagged union: a group that holds the settings of any one entry of a registry."""

    entries: Mapping[str, type[Kind]]
    _: KW_ONLY
    question: str
    """The label of the choice itself."""
    help: str
    varies: bool = True
    inline: bool = True
    """Whether the choice stands in its section, or the page offers it elsewhere."""

    @property
    def choice(self) -> Choice:
        return Choice(self.question, labels(self.entries), help=self.help)

    def __get_pydantic_core_schema__(self, _: type, __: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(self._entry, serialization=AS_ITS_CLASS)

    def _entry(self, value: object) -> Kind:
        if isinstance(value, Kind) and type(value) in self.entries.values():
            return value
        names = list(self.entries)
        kind = value.get(KIND, names[0]) if isinstance(value, dict) else names[0]
        if kind not in names:
            raise InputError(f"its kind should be one of {', '.join(names)}, not {kind!r:.60}")
        return self.entries[kind].model_validate(value)


AS_ITS_CLASS = core_schema.plain_serializer_function_ser_schema(
    lambda settings, info: settings.model_dump(mode=info.mode), info_arg=True
)
"""A serialiser that dumps a subclass's fields too, when a field is typed as the base class."""
