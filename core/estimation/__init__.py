"""How much worse a model is on new rows: estimated without labels, or measured with them.

Only the model's predictions are needed, so the model may be anybody's.
"""
