"""The particle filter over a network's shift variables, and the exact inference inside it."""
