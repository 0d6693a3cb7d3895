"""Readers of what says who is in which photo: face lists, eye files and folders."""
