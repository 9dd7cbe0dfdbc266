"""Stacked networks and their losses. Nothing here needs Lightning."""
