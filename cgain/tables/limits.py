"""The largest tables that are accepted."""

from cgain.errors import InputError

MAX_BYTES = 4_000_000_000
MAX_ROWS = 10_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 400_000_000
MAX_CATEGORIES = 1_000


def check_size(source: str, *, size: int = 0, rows: int = 0, columns: int = 0) -> None:
    """Raises InputError if the bytes, rows, columns or cells pass their limit."""
    for count, limit, unit in (
        (size, MAX_BYTES, "bytes"),
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(
                f"{source}: it has {count:,} {unit}, and the limit is {limit:,}. Use a part of it."
            )
