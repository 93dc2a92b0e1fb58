"""For each page, the job that generates a mystery from its number."""

from core.deferred import later

MYSTERIES = {"detect": later.lessons.detect_mystery.pose, "adapt": later.lessons.adapt_mystery.pose}
