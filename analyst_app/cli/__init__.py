"""The command line: one module a command, over the same workflows as the window."""
