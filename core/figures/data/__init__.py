"""The plots and wording of the Your data page."""
