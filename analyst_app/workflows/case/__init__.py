"""Recording, reviewing and repeating the work of a case."""
