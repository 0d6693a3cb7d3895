"""The People tab: the grid, a person and their records, and saying who is who."""
