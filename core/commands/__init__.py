"""One module per command, named after it. Only the one that runs is imported.

Its docstring is its description. It defines `add_arguments(parser)` and
`run(arguments) -> Job[Report]`, and imports its engine inside `run`, so that `--help` stays quick.
"""

COMMANDS = {
    "adapt": "infer what has shifted in a Bayesian network",
    "check": "test whether a table has shifted, and whether that hurts",
    "detect": "measure alarm rates in a simulated world",
    "export": "write figures, their data or an animation",
    "homework": "make each student an assignment, or mark the hand-ins",
    "lessons": "list or check lessons; write handouts and answer keys",
    "reproduce": "repeat the papers' experiments",
    "stream": "measure how soon monitors find a shift over time, and how falsely",
}
