"""MMD with a kernel that is learned on one part of each sample, and tested on the rest."""

from dataclasses import dataclass, replace

import numpy as np

from core.monitoring.baselines.kernels import MOST_ROWS, kernel_mmd, standardised
from core.monitoring.monitor import Batch, Monitor, MonitorKind, Uses
from core.monitoring.two_sample import samples, shuffled
from core.monitoring.verdict import Verdict
from core.progress import Job, stage

_MOST_TRAINING_ROWS = 100


@dataclass(frozen=True, eq=False)
class DeepMmd(Monitor):
    pool: np.ndarray

    def test(self, batch: Batch, rng: np.random.Generator) -> Job[Verdict]:
        from core.monitoring.baselines.deep_kernel import learn_kernel  # Loads torch.

        old, new = samples(self.pool, batch.x, MOST_ROWS, rng)
        z = standardised(np.concatenate([rng.permutation(old), rng.permutation(new)]))
        sides = np.split(z, [len(old)])
        cuts = [min(len(side) // 2, len(side) - 2, _MOST_TRAINING_ROWS) for side in sides]
        seen, unseen = zip(
            *(np.split(side, [cut]) for side, cut in zip(sides, cuts, strict=True)), strict=True
        )
        kernel = yield from stage(learn_kernel(np.concatenate(seen), cuts[1], rng), 0, 0.8)
        n, m = map(len, unseen)
        statistic = kernel_mmd(kernel(np.concatenate(unseen)))
        found = yield from stage(shuffled(statistic, n, m, (n + m) ** 2, rng), 0.8, 1)
        return replace(found, reference_rows=len(old), batch_rows=len(new))


DEEP_MMD = MonitorKind(
    "Deep-kernel MMD",
    "squared MMD, learned kernel",
    "Does a kernel trained on half of this batch tell the other half from the reference?",
    Uses.ROWS,
    lambda reference: DeepMmd(reference.pool),
)
