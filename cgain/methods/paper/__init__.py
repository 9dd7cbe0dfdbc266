"""Classifier-GAIN and the paper's three baselines."""
