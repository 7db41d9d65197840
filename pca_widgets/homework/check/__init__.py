"""The checker of PCA that was worked by hand."""
