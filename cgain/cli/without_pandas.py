"""Keeping Arrow from loading pandas, which would double the time that one patient takes."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class _NoPandas:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("This command runs without pandas.", name=name)


@contextmanager
def without_pandas() -> Iterator[None]:
    """Act as if pandas were not installed, unless it is loaded already.

    Arrow imports it, where it can, to ask of each array or scalar whether it is a pandas object.
    """
    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
