"""Finding faces, and placing their eyes and mouth."""
