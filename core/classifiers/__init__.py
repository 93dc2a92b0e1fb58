"""Classifiers, and the rivals that each can offer. Importing them loads no heavy library."""

from core.classifiers.classifier import Classifier
from core.classifiers.forest import Forest
from core.classifiers.kernel import Kernel
from core.classifiers.logistic import Logistic
from core.classifiers.mlp import Mlp
from core.classifiers.neighbours import Neighbours
from core.settings import registry

__all__ = ["CLASSIFIERS", "Classifier"]

CLASSIFIERS: dict[str, type[Classifier]] = registry(Mlp, Logistic, Neighbours, Forest, Kernel)
