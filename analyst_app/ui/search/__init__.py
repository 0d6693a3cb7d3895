"""The Search view: the probe on the left, its candidates on the right."""
