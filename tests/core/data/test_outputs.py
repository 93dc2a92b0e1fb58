from core.data.settings import DataSettings
from core.figures.data.outputs import write_rows
from core.progress import finish


def test_a_job_that_writes_a_file_passes_on_no_rough_findings(tmp_path):
    """The window would take one for the path that was saved."""
    settings, steps = DataSettings().changed({"test.batch_size": 4321}), []
    assert finish(write_rows(settings, True, tmp_path / "rows.csv"), steps.append).exists()
    assert steps and all(step.partial is None for step in steps)
