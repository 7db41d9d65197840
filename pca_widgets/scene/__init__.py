"""The vocabulary of a scene: marks, panels, controls, and expressions that follow the controls."""
