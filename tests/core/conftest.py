import numpy as np
import pytest

from core.detect.settings import Experiment
from core.detect.study import study
from core.progress import finish


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def fitted():
    """The default classifier and monitor."""
    return finish(study(Experiment()))
