"""What `SweepWidget` and `SweepResult.plot` show."""
