"""Principal component analysis: its options, its fit and its result."""
