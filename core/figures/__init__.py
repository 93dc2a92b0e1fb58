"""Results as plots, and plots as files."""
