"""Homework: assignments that hold only evidence, the hand-ins, and their marks."""
