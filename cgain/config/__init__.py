"""Overrides into typed settings, and jobs into Hydra's launchers."""

from pathlib import Path

# A wheel carries conf/ inside the package; a checkout has it alongside.
CONF = next(path for up in Path(__file__).parents[1:3] if (path := up / "conf").is_dir())
