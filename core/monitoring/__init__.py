"""Every detector's name, and the question that it answers."""

from typing import NamedTuple


class Entry(NamedTuple):
    label: str
    statistic: str
    question: str


DPDDM = "dpddm"

CATALOG = {
    DPDDM: Entry(
        "D-PDDM",
        "largest disagreement rate",
        "Do models that fit the training data disagree more than usual on this batch?",
    ),
    "mmd": Entry(
        "MMD",
        "squared MMD",
        "Are these rows more like one another than they are like the reference rows?",
    ),
    "deep-mmd": Entry(
        "Deep-kernel MMD",
        "squared MMD, learned kernel",
        "Does a kernel trained on half of this batch tell the other half from the reference?",
    ),
    "h-divergence": Entry(
        "H-divergence",
        "rise in entropy (nats)",
        "Is the mixture of batch and reference harder to predict than either alone?",
    ),
    "kl": Entry(
        "KL divergence",
        "KL divergence (nats)",
        "Does a Gaussian fitted to this batch differ from one fitted to the reference?",
    ),
    "js": Entry(
        "JS divergence",
        "JS divergence (nats)",
        "Do Gaussians fitted to batch and reference differ from one fitted to their mixture?",
    ),
    "bbsd": Entry(
        "BBSD",
        "KS distance of predictions",
        "Has the distribution of the classifier's predicted probabilities changed?",
    ),
    "mahalanobis": Entry(
        "Rel. Mahalanobis",
        "KS distance of scores",
        "Do these rows lie at unusual distances from the classes that the classifier knows?",
    ),
    "ks": Entry(
        "Per-column KS",
        "largest KS distance of any column",
        "Has any one column changed, allowing for the number of columns?",
    ),
}

LABELS = {name: entry.label for name, entry in CATALOG.items()}
BASELINES = {name: label for name, label in LABELS.items() if name != DPDDM}
