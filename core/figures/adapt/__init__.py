"""The Adapt page's plots."""
