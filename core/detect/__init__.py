"""The Detect page's settings, and its experiments on simulated data."""
