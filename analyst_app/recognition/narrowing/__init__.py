"""Searching a gallery that stays on its server."""
