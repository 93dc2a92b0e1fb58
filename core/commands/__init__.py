"""One module per command, named after it.

A module's docstring is its help. It defines `add_arguments(parser)` and
`run(arguments) -> Job[Report]`, and imports its engine inside `run`, so that `--help` stays quick.
"""
