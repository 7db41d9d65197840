"""The widget classes: anywidget shells around the controllers."""
