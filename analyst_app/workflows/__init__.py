"""Whole jobs, with no widgets. Long ones take a progress callback, which may cancel them."""
