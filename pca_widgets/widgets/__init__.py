"""The widget classes: traits, and the kernel's side of a refit."""
