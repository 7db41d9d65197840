"""Results turned into scenes: what each stage shows, and its words."""
