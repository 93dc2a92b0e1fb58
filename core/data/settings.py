"""Everything that decides what the Your data page shows."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, field_validator

from core.classifiers.mlp import Mlp
from core.data.tabs import TABS
from core.errors import InputError
from core.estimation.metrics import BALANCED, ERROR, MAE, OF_ONE_CLASS
from core.files import folder_parts
from core.monitoring import DPDDM, LABELS
from core.monitoring.settings import Detectors, LabelDelay, Search, Testing
from core.settings import Choice, Group, Number, Seed, Settings, Switch, labels

ColumnKind = Literal["numeric", "categorical", "time", "ignored"]

MAX_TESTED = 5000
REPORTED_ROWS = 15
JOINT = "mmd"
"""The detector that joins the column tests in answering "Did the data change?"."""
MONITOR_SUFFIX = ".monitor"
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET_SUFFIXES = (".parquet", ".pq")
_TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".psv")
GZIP_SUFFIX = ".gz"
TABLE_SUFFIXES = (*_TEXT_SUFFIXES, GZIP_SUFFIX, *PARQUET_SUFFIXES, *WORKBOOK_SUFFIXES)
CONTROL = "control_table.path"
LABEL_FILE = "labels.file.path"
FILE_NOUNS = {
    "monitor": "saved monitor",
    "reference.path": "reference table",
    "current.path": "current table",
    LABEL_FILE: "table of labels",
    CONTROL: "control table",
}
"""The settings that name a file."""
LEFT_OUT = "?"
"""What an exported figure holds in place of a path."""


def _file_name(name: str) -> str:
    try:
        if b"\0" not in os.fsencode(name):
            return name
    except UnicodeError:
        pass
    raise InputError("no file can have this name")


FileName = Annotated[str, AfterValidator(_file_name)]


class Source(Settings):
    """A table's file, and the options for finding the table in it."""

    path: FileName = ""
    sheet: str = ""
    """The workbook's sheet to read. Empty means the largest."""
    header_row: Annotated[int, Field(ge=0, le=50, strict=True)] | None = None
    """The file's row that names the columns: 0 if none does, None to find it."""
    encoding: str = ""
    """A text file's encoding. Empty means Unicode, or else Windows-1252."""
    renames: tuple[tuple[str, str], ...] = ()
    """Pairs of a column's name in the reference and its name in this file."""


class Spelling(Settings):
    """The options for parsing cells into values."""

    missing: tuple[str, ...] = ()
    """Codes for "missing", beyond the usual ones: "-200", or "chol=0" for one column."""
    decimal: Annotated[
        str,
        Choice(
            "Decimal mark",
            {"auto": "Detect", "point": "Point: 1,234.5", "comma": "Comma: 1.234,5"},
            help="What separates the whole part of a number from its fraction.",
        ),
    ] = "auto"
    dates: Annotated[
        str,
        Choice(
            "Date order",
            {"auto": "Detect", "day": "Day first: 31/01", "month": "Month first: 01/31"},
            help="How to read a date such as 01/02/2024.",
        ),
    ] = "auto"
    kinds: tuple[tuple[str, ColumnKind], ...] = ()
    """Columns whose kind the user has set."""

    @property
    def ignored(self) -> tuple[str, ...]:
        return tuple(name for name, kind in self.kinds if kind == "ignored")


class LabelChoice(Settings):
    column: str = ""
    """Empty means one named like a label, or else the last."""
    cut: float | None = None
    """Makes two classes of a numeric label: up to this value, and above it."""
    use: Annotated[Literal["classes", "number", "none"], Field(exclude=True)] = "classes"
    """What is predicted. It follows from the metric or the command, and is never stored."""


class OwnModel(Settings):
    """The columns that hold the outputs of the user's model."""

    prediction: str = ""
    """Empty means that Shift Lab trains the model."""
    probabilities: tuple[str, ...] = ()
    """One column for each class, in any order, or one for either of two classes."""


def _metric_name(name: str) -> str:
    kind, colon, target = (part.strip() for part in name.partition(":"))
    kind = kind.lower().replace("_", "-").replace(" ", "-")
    if not (target if kind in OF_ONE_CLASS else kind in ("", ERROR, BALANCED, MAE) and not colon):
        raise InputError(
            f"it should be error, balanced-error, recall:CLASS, precision:CLASS or mae, "
            f"not “{name:.40}”"
        )
    return kind + colon + target


class Criterion(Settings):
    """What counts as harm. What is not set is the saved monitor's choice, or else the default."""

    metric: Annotated[str, AfterValidator(_metric_name)] = ""
    rise: Annotated[float, Field(gt=0)] | None = None
    """The least rise in the metric's loss that counts."""


class Labels(Settings):
    """Labels of current rows that came after the table."""

    file: Source = Source()
    typed: tuple[tuple[int, str], ...] = ()
    """Pairs of a row's number in its file and its label."""


class Split(Settings):
    """How one table becomes a reference and a current part."""

    by: Annotated[
        str,
        Choice(
            "Split by",
            {"group": "Group", "threshold": "Threshold", "time": "Time", "rows": "Row order"},
            help="What separates the reference rows from the current ones.",
        ),
    ] = "rows"
    column: str = ""
    values: tuple[str, ...] = ()
    """The groups of the reference. Empty means the largest."""
    share: Annotated[
        float,
        Number(
            "Share up to the cut",
            0.05,
            0.95,
            step=0.01,
            percent=True,
            help="The share of rows, earliest or lowest first, that comes before the cut.",
        ),
    ] = 0.5
    until: str = ""
    """The last number or date before the cut. It takes the place of `share`."""
    since: str = ""
    """The first number or date after the cut, to leave a gap."""
    swap: Annotated[
        bool, Switch("Swap the two parts", help="Trains on the other part, and tests this one.")
    ] = False


class Check(Settings):
    """The size and level of the test on the current rows."""

    batch_size: Annotated[
        int,
        Number(
            "Rows tested, at most",
            5,
            MAX_TESTED,
            symbol="m",
            log=True,
            help="The detectors see a seeded sample of a larger table. Column tests see it all.",
        ),
    ] = MAX_TESTED
    alpha: Annotated[float, Testing.declared("alpha")] = 0.05


class Trials(Settings):
    """The settings of the Over time, Experiments and Sensitivity tabs."""

    batch_size: Annotated[
        int, Number("Batch size", 5, 500, log=True, help="The rows in each batch of an experiment.")
    ] = 100
    count: Annotated[
        int,
        Number(
            "Batches per point",
            20,
            500,
            step=10,
            log=True,
            help="More batches narrow the intervals and take longer.",
        ),
    ] = 50
    detectors: Annotated[
        tuple[str, ...], Choice("Compare", LABELS, help="The detectors in the experiments.")
    ] = (DPDDM, "mmd")
    delay: LabelDelay = 0
    order: str = ""
    """The column that gives the periods. Empty means the first date, or else row order."""


VIEWS = {"answer": "Answer", "picture": "Picture", "table": "Table", "disputed": "Label rows"}


class DataView(Settings):
    main: Annotated[str, Choice("View", VIEWS, help="What the middle shows.")] = "answer"
    disputed: Annotated[
        bool,
        Switch(
            "Most disputed rows",
            help="Lists the rows that rivals disagree on most. Their labels help to retrain, "
            "but cannot measure the model.",
        ),
    ] = False
    tab: Annotated[str, Choice("Tab", labels(TABS), help="What the lower row shows.")] = "columns"
    detector: Annotated[
        str, Choice("Detector", LABELS, help="Whose null distribution is shown.")
    ] = DPDDM
    column: str = ""
    """The column whose two distributions are shown. Empty means the most changed."""
    table: Literal["reference", "current"] = "reference"
    """Which file the preview shows."""

    @property
    def main_plot(self) -> str:
        return "data-projection" if self.main == "picture" else "data-harm"


class Inputs(Settings):
    """All that decides which rows and columns are compared."""

    example: Literal["hospital", "randhie"] = "hospital"
    """The built-in table that is used while `reference` names no file."""
    reference: Source = Source()
    current: Source = Source()
    """Without a file here, the reference file is split."""
    spelling: Annotated[Spelling, Group("Reading")] = Spelling()
    label: LabelChoice = LabelChoice(column="died")
    own: OwnModel = OwnModel()
    split: Split = Split(by="threshold", column="age", until="60", since="80")


class DataSettings(Inputs):
    monitor: FileName = ""
    """A saved monitor's file. It takes the place of the reference."""
    control_table: Source = Source()
    """A table known to be harmful, to tune the sensitivity on."""
    labels: Labels = Labels()
    harm: Criterion = Criterion()
    test: Annotated[Check, Group("The tests")] = Check()
    trials: Annotated[Trials, Group("Experiments")] = Trials()
    classifier: Annotated[Mlp, Group("Classifier")] = Mlp()
    rivals: Annotated[Search, Group("Rival models")] = Search()
    detectors: Annotated[Detectors, Group("Detectors")] = Detectors()
    view: DataView = DataView()
    seed: Seed = 0
    """Draws every sample of rows, the classifier and its rivals."""
    withheld: Annotated[tuple[str, ...], Field(exclude=True)] = ()
    """Files that a scenario names, and that the user has not agreed to. It is never stored."""

    @field_validator("rivals")
    @classmethod
    def _fixed_rivals(cls, rivals: Search) -> Search:
        if rivals.method != "laplace":
            raise ValueError("on users' tables the method is always tempered Laplace")
        return rivals

    def inputs(self) -> Inputs:
        inputs = Inputs(**{name: getattr(self, name) for name in Inputs.model_fields})
        return inputs.changed({"label.use": "number"}) if self.harm.metric == MAE else inputs

    def files_in_use(self) -> dict[str, str]:
        """The paths that the current view reads, keyed by the setting that holds each."""
        unused = ["reference.path", CONTROL] if self.monitor else []
        unused += [CONTROL] * (self.view.tab != "tuning")
        return {
            name: self.get(name) for name in FILE_NOUNS if self.get(name) and name not in unused
        }

    def paths(self) -> list[str]:
        """The paths of all the named files that the user has allowed to be read."""
        named = map(self.get, FILE_NOUNS)
        return [path for path in named if path not in ("", LEFT_OUT, *self.withheld)]

    def require_consent(self) -> None:
        for name, path in self.files_in_use().items():
            if path in (LEFT_OUT, *self.withheld):
                raise InputError(f"The {FILE_NOUNS[name]} has not been chosen or allowed yet.")

    def allowing(self, paths: Collection[str]) -> "DataSettings":
        """A copy in which `paths` are no longer withheld."""
        return self.changed({"withheld": [path for path in self.withheld if path not in paths]})

    def without_paths(self) -> "DataSettings":
        """A copy fit to share: paths in use become `LEFT_OUT`; others and typed labels go."""
        blank = dict.fromkeys(FILE_NOUNS, "") | dict.fromkeys(self.files_in_use(), LEFT_OUT)
        return self.changed({**blank, "withheld": (), "labels.typed": ()})

    def listed_detectors(self) -> list[str]:
        running = (DPDDM,) if self.monitor else (DPDDM, JOINT, *self.detectors.running)
        return [name for name in LABELS if name in running]

    def with_inputs(self, inputs: Inputs) -> "DataSettings":
        """A copy with new inputs, and with the choices that depended on the old ones reset."""
        stale = {"monitor": "", "control_table": Source(), "trials.order": "", "view.column": ""}
        stale |= {"labels": Labels(), "harm": Criterion()}
        return self.changed({**dict(inputs), **stale, "view.table": "reference"})


def is_text(path: str) -> bool:
    return bool(path) and Path(path).suffix.lower() not in (*PARQUET_SUFFIXES, *WORKBOOK_SUFFIXES)


def is_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES or os.path.isdir(path)  # noqa: PTH112 (never raises)


def is_monitor(path: str | Path) -> bool:
    return Path(path).suffix.lower() == MONITOR_SUFFIX


def refuse_folder(path: Path) -> None:
    """Raises `InputError` for a folder, unless it holds a Parquet table."""
    if path.is_dir() and not any(folder_parts(path)):
        holds = "has no Parquet files, directly or in partitions such as site=B"
        cause = holds if any(path.iterdir()) else "is empty"
        raise InputError(f"“{path}” is a folder, not a file. It {cause}.")


def require_monitor_name(path: Path) -> None:
    if not is_monitor(path):
        raise InputError(
            f"A monitor's file name must end in {MONITOR_SUFFIX}, or it cannot be opened."
        )


def own_tables(reference: str, current: str = "") -> Inputs:
    """Inputs for the user's files, without the example's label and split."""
    return Inputs(
        reference=Source(path=reference),
        current=Source(path=current),
        label=LabelChoice(),
        split=Split(),
    )


EXAMPLES = {
    "hospital-age": ("Simulated hospital: by age", Inputs()),
    "hospital-time": (
        "Simulated hospital: over time",
        Inputs(split=Split(by="time", column="admitted", until="2017-12-31")),
    ),
    "randhie": (
        "RAND: free care or co-payment",
        Inputs(
            example="randhie",
            label=LabelChoice(column="mdvis", cut=0.0),
            split=Split(by="group", column="lncoins", values=("0",)),
        ),
    ),
}
