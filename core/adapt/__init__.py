"""Bayesian networks extended with shift variables, to locate a shift and correct for it."""
