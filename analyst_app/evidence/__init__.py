"""Readers for photos, video, face lists, eye files and records. They never write to a source."""
