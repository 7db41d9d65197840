"""Each widget's state and events, turned into scenes. Nothing here imports ipywidgets."""
