"""The filter run along a stream of events: checkpoints, scores, interventions and results."""
