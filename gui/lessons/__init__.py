"""Lessons, mysteries and explanations, shown on the app's own pages."""
