"""Files to columns: one module for each format, and the layout that text and sheets share."""
