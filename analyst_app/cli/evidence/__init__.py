"""The commands about the footage in a case, and the unknown people in it."""
