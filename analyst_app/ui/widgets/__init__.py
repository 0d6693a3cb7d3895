"""Small parts that every view shares."""
