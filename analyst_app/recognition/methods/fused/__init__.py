"""`fused`: the default ranking, and how far its leaders can be trusted."""
