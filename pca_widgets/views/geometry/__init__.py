"""What `GeometryWidget` shows."""
