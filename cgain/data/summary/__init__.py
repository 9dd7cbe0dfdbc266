"""The aggregates that a run keeps of its patients."""
