"""`embedding`: a face network, and what adapts it to bad footage."""
