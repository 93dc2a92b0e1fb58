"""Finds faults in a real log, whose events are neither independent nor exactly as modelled.

Shapes: n events, d sensors (the observed Gaussian nodes), C joint states of their discrete parents,
and H directions. A *direction* is a way for the readings' mean to move: one sensor alone, or the
effect of one of the network's offsets.
"""
