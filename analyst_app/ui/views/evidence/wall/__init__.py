"""The wall of unknowns, and the panel that shows the chosen ones."""
