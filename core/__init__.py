"""Everything that Shift Lab computes. Nothing here knows Qt."""
