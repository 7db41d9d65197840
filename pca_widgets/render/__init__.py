"""Scenes turned into figures, buffers and pages. Nothing here knows PCA."""
