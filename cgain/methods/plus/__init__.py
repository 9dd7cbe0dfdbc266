"""Classifier-GAIN Plus."""
