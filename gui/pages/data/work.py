"""What the page's lanes run. Each imports its engine in the worker, never on the UI thread."""

from pathlib import Path
from typing import Any

from core.progress import Job
from core.tables.settings import DataSettings, Inputs


def read(inputs: Inputs, has_monitor: bool) -> Job[Any]:
    from core.figures.data.preview import preview

    return preview(inputs, has_monitor)


def screen(settings: DataSettings, reveal: bool) -> Job[Any]:
    from core.figures.data import page

    return page.screen(settings, reveal)


def baselines(found: Any, settings: DataSettings) -> Job[Any]:
    from core.tables.findings import with_baselines

    return with_baselines(found, settings)


def experiments(found: Any, settings: DataSettings, reveal: bool) -> Job[Any]:
    from core.figures.data.page import experiments_tab

    return experiments_tab(found, settings, reveal)


def tuning(found: Any, settings: DataSettings) -> Job[Any]:
    from core.figures.data.page import tuning_tab

    return tuning_tab(found, settings)


def write(kind: str, settings: DataSettings, reveal: bool, path: Path) -> Job[Path]:
    from core.figures.data import outputs

    if kind == "report":
        return outputs.write_report(settings, reveal, path)
    return (outputs.write_monitor if kind == "monitor" else outputs.write_disputed)(settings, path)
