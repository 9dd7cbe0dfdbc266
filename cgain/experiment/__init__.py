"""Running a grid of jobs into the store."""
