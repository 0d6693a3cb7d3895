"""The window's frame: menus, navigation, the status bar and background jobs."""
