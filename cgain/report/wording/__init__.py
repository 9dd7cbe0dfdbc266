"""How numbers, lists and measures are written."""
