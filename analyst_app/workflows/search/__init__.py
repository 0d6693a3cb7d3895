"""Searching a gallery for one unknown person."""
