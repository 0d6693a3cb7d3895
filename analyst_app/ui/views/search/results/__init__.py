"""The right of the Search view: the candidates."""
