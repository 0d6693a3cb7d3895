"""The left of the Search view: the evidence, and marking the face in it."""
