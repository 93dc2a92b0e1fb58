"""Numerical libraries run on one thread each."""

import os


def limit_threads() -> None:
    """Call before numpy or torch is imported.

    Our matrices are small, so thread pools only fight the window for cores; and sums in a fixed
    order make a seed give the same result in the window and on the command line.
    """
    for variable in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{variable}_NUM_THREADS"] = "1"
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
