"""The settings that say which data to read, and how."""

from dataclasses import dataclass

from cgain.tables.plan.options import Options


@dataclass
class DataSettings(Options):
    """Which data set to load, and how to read it: the `data.*` settings."""

    name: str = "simulated"
    path: str | None = None
    target: str | None = None
