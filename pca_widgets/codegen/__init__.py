"""Python source that repeats an analysis without this package."""
