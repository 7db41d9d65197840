"""Exercises to work by hand, their solutions, and the checker."""
