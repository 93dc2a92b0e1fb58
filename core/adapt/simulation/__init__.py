"""Simulated events, and the faults that the simulator can apply to them."""
