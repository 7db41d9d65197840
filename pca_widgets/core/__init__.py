"""The numerics: arrays in, frozen results out. Nothing here draws."""
