"""What several views and the menus offer alike."""
