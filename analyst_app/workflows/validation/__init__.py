"""Measuring the methods on labelled photos."""
