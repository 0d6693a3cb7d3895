"""Choosing the two faces of a one-to-one comparison, and the scores that it shows on request."""
