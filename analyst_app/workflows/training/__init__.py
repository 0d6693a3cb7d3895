"""Fitting models on people who will not be searched for."""
