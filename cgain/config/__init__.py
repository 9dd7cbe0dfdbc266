"""Overrides into typed settings, and jobs into Hydra's launchers."""
