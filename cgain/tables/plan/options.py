"""What a user can state about a table. Each field is a command's option and a `data.` key."""

# ruff: noqa: RUF009
# (_option makes a field, not a shared default.)

from dataclasses import MISSING, dataclass, field, fields
from typing import Any


@dataclass(frozen=True)
class Option:
    """How one field of `Options` is shown on the command line, and what it states of a column."""

    metavar: str
    help: str
    key: str | None = None  # the field of a column's entry that it sets
    value: str | bool | None = None  # what it sets it to, unless the user says, as in COL=VALUE
    flag: str | None = None  # if not the field's own name
    group: str = "columns"  # "reading" for new patients too; "comparing" not for one model


def _option(*about: Any, kind: Any = None, **more: Any) -> Any:
    return field(
        default=MISSING if kind else None,
        default_factory=kind or MISSING,
        metadata={"option": Option(*about, **more)},
    )


def _names(*about: Any, **more: Any) -> Any:
    return _option(*about, kind=list, **more)


@dataclass(kw_only=True)
class Options:
    """All that can be stated about a table, besides its path and its outcome's column."""

    positive: str | None = _option(
        "VALUE", "the outcome value to give the risk of; needed unless it is 1, yes or true"
    )
    columns: str | None = _option("FILE", "a column plan, as `cgain inspect` writes it")
    drop: list[str] = _names("COL", "leave a column out", "role", "drop")
    only: list[str] = _names("COL", "use only the features named", "role", "feature")
    keep: list[str] = _names("COL", "vouch for a suspected or left-out column", "keep", True)
    keep_all: bool = _option("", "vouch for every suspected column", kind=bool)
    id: str | None = _option(
        "COL", "the patient's identifier; rows that share it stay together", "role", "patient"
    )
    exact: list[str] = _names(
        "COL", "case and trailing zeros tell this column's categories apart", "exact", True
    )
    site: str | None = _option(
        "COL", "hold out each of its sites in turn", "role", "site", group="comparing"
    )
    time: str | None = _option(
        "COL", "train on earlier patients, test on later ones", "role", "time", group="comparing"
    )
    score: list[str] = _names(
        "COL", "an existing score to compare with", "score", True, group="comparing"
    )
    by: list[str] = _names("COL", "also judge within its subgroups", "by", True, group="comparing")
    types: dict[str, str] = _option(
        "COL=TYPE",
        "numeric, percent, binary, categorical or tick; for dates, day-first or month-first",
        "type",
        flag="type",
        group="reading",
        kind=dict,
    )
    missing_codes: list[str] = _names(
        "[COL=]CODE",
        "a further cell that marks a gap, such as -999, hemolysed or chol=0",
        "missing",
        flag="missing",
        group="reading",
    )
    values: list[str] = _names(
        "[COL=]CELL",
        "a cell that looks like a gap's mark and is real, such as pressor=NA or glucose=999",
        "values",
        flag="value",
        group="reading",
    )
    blanks: list[str] = _names(
        "COL=VALUE",
        "what a blank stands for, such as second_diagnosis=none or dose=0",
        "blank",
        flag="blank",
        group="reading",
    )
    decimal: str | None = _option("MARK", "the decimal mark: . or ,", group="reading")
    sheet: str | None = _option("NAME", "the workbook's sheet", group="reading")
    encoding: str | None = _option(
        "NAME", "the file's text encoding, such as cp1250 or gbk", group="reading"
    )


OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in fields(Options)}
FILE_OPTIONS = ("decimal", "sheet", "encoding")


def flag(name: str) -> str:
    """The option of this field, such as --keep-all."""
    return f"--{OPTIONS[name].flag or name.replace('_', '-')}"


def flag_words(name: str, stated: Any) -> list[str]:
    """An option's value, as the words of a command."""
    if isinstance(stated, bool):
        return [flag(name)] if stated else []
    if isinstance(stated, dict):
        stated = [f"{column}={value}" for column, value in stated.items()]
    words: list[str] = []
    for value in [stated] if isinstance(stated, str) else stated or []:
        words += [f"{flag(name)}={value}"] if value.startswith("-") else [flag(name), value]
    return words
