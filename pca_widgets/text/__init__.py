"""Numbers, lists and notes as words."""
