"""A deployment that lasts: shifts that follow curves, monitors, retraining and its bill."""
