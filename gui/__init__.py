"""The window. It shows what the core computes and does no statistics."""
