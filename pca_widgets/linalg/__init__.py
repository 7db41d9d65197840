"""Moments and solvers over rows that are read a block at a time."""
