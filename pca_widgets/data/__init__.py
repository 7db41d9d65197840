"""Anything a user brings, turned into a table or an image; and the example data sets."""
