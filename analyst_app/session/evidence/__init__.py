"""What the Evidence view shows, and its work in the background."""
