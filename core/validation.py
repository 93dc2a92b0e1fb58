"""What is wrong with a setting, in our words rather than pydantic's."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from core.errors import InputError

_MOST = 3
_WHOLE_CAUSES = {
    "extra_forbidden": "there is no such setting",
    "missing": "this is missing",
    "union_tag_not_found": "needs a {discriminator}",
    "union_tag_invalid": "its {discriminator} should be one of {expected_tags}, not {tag!r:.60}",
    "too_long": "has {actual_length} entries, and the most is {max_length}",
    "too_short": "has {actual_length} entries, and needs {min_length}",
    "string_too_long": "is longer than {max_length} letters",
    "string_too_short": "should not be empty",
    "base64_decode": "is damaged",
}
_RULES = {
    "greater_than": "greater than {gt}",
    "greater_than_equal": "greater than or equal to {ge}",
    "less_than_equal": "less than or equal to {le}",
    "literal_error": "{expected}",
    "finite": "a finite number",
    "float": "a number",
    "int": "a whole number",
    "bool": "true or false",
    "string": "text",
    "bytes": "text",
    "tuple": "a list",
    "dict": "a group of settings",
    "model": "a group of settings",
}
"""What a value should be, keyed by pydantic's error type or by that type's first word."""


class Violation(NamedTuple):
    field: str
    """Dotted, as in a scenario file. Empty for the settings as a whole."""
    cause: str

    @property
    def sentence(self) -> str:
        field, cause = self
        return f"{field}: {cause}." if field else f"{cause[0].upper()}{cause[1:]}."


class SettingError(InputError):
    def __init__(self, violations: Sequence[Violation]) -> None:
        super().__init__(" ".join(each.sentence for each in violations))
        self.violations = violations


def violations_of(error: ValidationError, values: object) -> list[Violation]:
    """The first few violations, at most one per field. `values` is what was validated."""
    causes: dict[str, str] = {}
    for each in error.errors(include_url=False):
        field = _field(each, values)
        # A list whose entries are all wrong is also reported as too short.
        if not any(f"{known}.".startswith(f"{field}.") for known in causes):
            causes[field] = _cause(each)
        if len(causes) == _MOST:
            break
    return [Violation(*pair) for pair in causes.items()]


def _field(error: ErrorDetails, values: Any) -> str:
    """The dotted path of the error's field, without the union members that pydantic inserts."""
    names = []
    for depth, name in enumerate(error["loc"], 1):
        try:
            values = values[name]
        except (LookupError, TypeError):
            if error["type"] != "missing" or depth < len(error["loc"]):
                continue
        names.append(f"{name!s:.60}")
    return ".".join(names)


def _cause(error: ErrorDetails) -> str:
    kind, context = error["type"], error.get("ctx", {})
    if kind == "value_error":
        return str(context["error"]).rstrip(".")
    shown = {key: f"{it:g}" if isinstance(it, float) else it for key, it in context.items()}
    if kind in _WHOLE_CAUSES:
        return _WHOLE_CAUSES[kind].format(**shown)
    rule = _RULES.get(kind) or _RULES.get(kind.partition("_")[0], "something else")
    return f"should be {rule.format(**shown)}, not {error['input']!r:.60}"
