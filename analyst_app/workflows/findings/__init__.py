"""What a case has found, in the plain words that its reports share."""
