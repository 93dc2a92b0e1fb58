"""The 30-event posterior against compiled NumPyro NUTS, on the same model and events.

Run from the checkout, in an environment made from peers-adapt.txt:
python -m benchmarks.adapt_peers
"""

import sys
import time

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from numpyro import distributions as dist
from numpyro.infer import MCMC, NUTS

from core.adapt.experiments import EXPERIMENTS, trial_events
from core.adapt.inference.posterior import summarise
from core.adapt.network import shipped
from core.adapt.simulation.sampling import conceal
from tests.core.adapt.engine import filtered

NETWORK = shipped()
DATA_SETS = 6
TARGET = 10


def extended_model(readings: jax.Array, detections: jax.Array) -> None:
    """The paper's Fig. 4, with Class summed out and E integrated out, which helps NUTS."""
    sensors = numpyro.sample("sensors", dist.Normal(0, 12).expand([3]))
    means = numpyro.sample("means", dist.Normal(jnp.array(NETWORK["E"].intercept), 9))
    noise = jnp.exp(numpyro.sample("log_noise", dist.Normal(0, 0.4).expand([3])))
    prior, o, r = (
        jnp.log(numpyro.sample(name, dist.Dirichlet(10 * jnp.array(NETWORK[name].table))))
        for name in ("Class", "O", "R")
    )
    normal = dist.MultivariateNormal(means[:, None] + sensors, 4 + jnp.diag(noise**2))
    joint = normal.log_prob(readings[:, None]) + prior + o.T[detections[0]] + r.T[detections[1]]
    numpyro.factor("events", jax.nn.logsumexp(joint, axis=1).sum())


@jax.jit
def nuts(key: jax.Array, readings: jax.Array, detections: jax.Array) -> jax.Array:
    """One chain, compiled whole, with as many draws as the filter has particles."""
    chain = MCMC(NUTS(extended_model), num_warmup=500, num_samples=256, progress_bar=False)
    chain.run(key, readings, detections)
    return chain.get_samples()["sensors"]


def main() -> bool:
    rng, rows = np.random.default_rng(0), []
    events = conceal(NETWORK, trial_events(NETWORK, EXPERIMENTS[2], DATA_SETS + 1, 30, rng)[1])
    for i, trial in enumerate(events):
        started = time.process_time()
        draws = np.asarray(nuts(jax.random.key(i), trial[:, 4:], trial[:, [1, 3]].T.astype(int)))
        between = time.process_time()
        model, state, _ = filtered(NETWORK, trial[None])
        found = summarise(model, state.particles, rng).estimates
        ours = found["A.offset"].mean - found["B.offset"].mean
        gap = abs(ours - (draws[:, 0] - draws[:, 1]).mean())
        rows.append((between - started, time.process_time() - between, gap))
    peer, own, gap = np.median(rows[1:], axis=0)
    print(f"NUTS: {peer:.2f} s once compiled, {rows[0][0]:.0f} s cold. Ours: {1000 * own:.0f} ms.")
    print(f"{peer / own:.0f}× faster (target {TARGET}×). The means of ΔA − ΔB differ by {gap:.3f}.")
    return peer / own >= TARGET


if __name__ == "__main__":
    sys.exit(not main())
