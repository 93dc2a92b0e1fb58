"""Tests of whether the data changed. Each turns pooled rows into a `Statistic`."""
