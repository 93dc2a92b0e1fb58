"""Lessons, the glossary and mysteries."""
