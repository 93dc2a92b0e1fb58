"""D-PDDM and its baselines: does a shift hurt the classifier?"""
