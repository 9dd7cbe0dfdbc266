"""What the user has stated about a table's cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import get_args

from cgain.errors import InputError, suggestion
from cgain.schema import Kind
from cgain.tables.table import Table
from cgain.tables.text import fold
from cgain.tables.wording import COMMAND, Wording

KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Rules:
    types: Mapping[str, str] = field(default_factory=dict)
    missing_codes: Sequence[str] = ()  # CODE for every column, or COLUMN=CODE for one
    decimal: str | None = None
    wording: Wording = COMMAND

    def __post_init__(self) -> None:
        for column, kind in self.types.items():
            if kind not in KINDS:
                raise InputError(
                    f'The type of "{column}" must be numeric, binary or categorical, '
                    f'not "{kind}".{suggestion(str(kind), KINDS)}'
                )
        if self.decimal not in (None, ".", ","):
            raise InputError(f'The decimal mark must be "." or ",", not "{self.decimal}".')

    def codes_for(self, column: str) -> list[str]:
        codes = []
        for stated in self.missing_codes:
            name, _, code = stated.rpartition("=")
            codes.append(fold(code if name and fold(name) == fold(column) else stated))
        return codes


def check_missing_codes(table: Table, codes: Sequence[str]) -> None:
    """A code for a mistyped column would otherwise do nothing."""
    for code in codes:
        name = code.rpartition("=")[0]
        if any(map(str.isalnum, name)) and not table.matches(name):
            raise table.no_such_columns([name])
