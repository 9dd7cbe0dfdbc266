"""The comparison's tables."""
