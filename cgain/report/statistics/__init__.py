"""Estimates and their uncertainty, from plain arrays."""
