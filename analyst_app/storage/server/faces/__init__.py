"""Templates on a server, and the searches that leave them there."""
