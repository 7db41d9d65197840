"""What `PCAWidget` and `PCAResult.plot` show."""
