"""From files and folders to logged, grouped faces."""
