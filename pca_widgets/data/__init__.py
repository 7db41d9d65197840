"""Anything a user brings, turned into a table or an image."""
