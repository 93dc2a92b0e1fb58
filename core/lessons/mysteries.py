"""By page, the job that poses the mystery of a number."""

from core.deferred import later

MYSTERIES = {"detect": later.lessons.detect_mystery.pose, "adapt": later.lessons.adapt_mystery.pose}
