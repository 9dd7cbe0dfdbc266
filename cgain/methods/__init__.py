"""The ways to fill gaps and predict. Each implements `interface.Method`."""
