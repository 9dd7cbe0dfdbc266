"""The options of the commands that compose their jobs from YAML and overrides."""

import argparse
from pathlib import Path


def add_settings_options(parser: argparse.ArgumentParser, about: str) -> None:
    """The overrides, with this help, and the user's own folder of YAML."""
    parser.add_argument("overrides", nargs="*", default=[], metavar="KEY=VALUE", help=about)
    parser.add_argument("--config-dir", type=Path, metavar="DIR", help="a folder of your own YAML")
