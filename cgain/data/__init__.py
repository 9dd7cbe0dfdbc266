"""Cohorts, and the splits, masks and scalings that make them ready for a method."""
