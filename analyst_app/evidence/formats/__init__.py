"""What single formats need beyond a call to their decoder."""
