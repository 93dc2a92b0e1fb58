import pytest
from PIL import Image, ImageSequence

from core.cli import run_command


@pytest.mark.parametrize(
    "source, sweep",
    [("detect", "shift.zeta=-1:4"), ("adapt", "events=1:9"), ("adapt", "B.offset=0:9")],
)
def test_a_sweep_becomes_a_gif_that_carries_its_scenario(tmp_path, source, sweep):
    assert (
        run_command(["export", source, "--out", str(tmp_path), "--animate", sweep, "--frames", "3"])
        == 0
    )
    with Image.open(next(tmp_path.glob("*.gif"))) as gif:
        assert b"shift-lab-scenario" in gif.info["comment"]
        plots = {
            frame.convert("RGB").crop((0, 100, 880, 550)).tobytes()
            for frame in ImageSequence.Iterator(gif)
        }
    assert len(plots) == 3


@pytest.mark.parametrize(
    "sweep, cause",
    [
        ("shift.zeta", "should look like"),
        ("shift=0:1", "not a slider"),
        ("shift.zeta=0:99", "less than or equal to 6"),
    ],
)
def test_a_bad_sweep_is_refused(tmp_path, capsys, sweep, cause):
    assert run_command(["export", "detect", "--out", str(tmp_path), "--animate", sweep]) == 2
    assert cause in capsys.readouterr().err
