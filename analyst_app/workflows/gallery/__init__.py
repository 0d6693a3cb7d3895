"""Building a gallery and looking after it."""
