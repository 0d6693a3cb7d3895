"""Where templates are kept: what a gallery asks of that place, and a folder's files."""
