"""The steps of a PCA fit: read the rows, summarize them, solve, and say what was found."""
