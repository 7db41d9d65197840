"""What `SVDWidget` and `SVDResult.plot` show."""
