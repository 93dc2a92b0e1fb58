"""The particle filter over a network's shift variables, and the exact inference inside it.

A *flag* is the indicator that a shift is on. The *switches* are the discrete parents of Gaussian
nodes. A *pattern* says which readings an event has, and a *context* is a pattern with a joint state
of the switches. A *cell* is one entry of a probability table.

Shapes use these letters:

    T  independent trials      D  discrete nodes        C  joint states of the switches
    K  particles in a trial    G  Gaussian nodes        Q  patterns
    M  T × K                   X  free offsets          Z  contexts, Q × C
    B  events in a batch       U  free noise factors    d  selected Gaussian nodes
"""
