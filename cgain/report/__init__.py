"""Summaries of a results folder, for the terminal, the page and the paper."""
