"""Deciding what each column of a table is."""
