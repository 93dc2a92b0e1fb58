"""D-PDDM, its baselines, and the sine world that shows them at work."""
