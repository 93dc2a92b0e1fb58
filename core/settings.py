"""How a setting is declared. Forms, flags, scenario files and validation all come from here.

class Test(Settings):
    batch_size: Annotated[int, Number("Batch size", 5, 500, symbol="m", help="…")] = 50
"""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, ValidationError
from pydantic_core import CoreSchema, core_schema

from core.errors import InputError
from core.validation import SettingError, faults_of


@dataclass(frozen=True, eq=False)
class Control:
    label: str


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
            raise SettingError(faults_of(error, values)) from None

    @classmethod
    def controls(cls) -> Iterator[tuple[str, Control]]:
        """The fields that a form shows, in order."""
        for name, field in cls.model_fields.items():
            yield from ((name, note) for note in field.metadata if isinstance(note, Control))

    @classmethod
    def control(cls, path: str) -> Any:
        """The declaration of the setting at a dotted path."""
        name, _, rest = path.partition(".")
        inner: Any = cls.model_fields[name].annotation
        return inner.control(rest) if rest else dict(cls.controls())[name]

    def get(self, path: str) -> Any:
        value: Any = self
        for name in path.split("."):
            if not isinstance(value, Settings) or name not in type(value).model_fields:
                raise AttributeError(path)
            value = getattr(value, name)
        return value

    def changed(self, changes: Mapping[str, object]) -> Self:
        """A validated copy with new values at dotted paths, such as `{"shift.zeta": 2.0}`."""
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
