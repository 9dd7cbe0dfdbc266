"""Options that may be given several times."""

import argparse
from typing import Any


def add_repeatable(
    parser: argparse.ArgumentParser, name: str, metavar: str, about: str, **more: Any
) -> None:
    """Its values are gathered in a list. `more` is passed to `add_argument`."""
    about += " (repeatable)"
    parser.add_argument(name, action="append", default=[], metavar=metavar, help=about, **more)
