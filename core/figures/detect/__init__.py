"""The plots and the wording of the Detect page."""
