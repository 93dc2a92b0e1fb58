"""The plots of Detect's Over time mode."""
