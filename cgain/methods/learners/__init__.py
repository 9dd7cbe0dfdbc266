"""Splines and trees: each is a rival of Plus, and a part of it."""
