"""One face in a picture: finding it, its points, its crops and its quality."""
