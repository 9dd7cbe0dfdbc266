"""The kinds of file that are read, and what to call those that are not."""

import re
from pathlib import PurePath

from cgain.errors import InputError

DELIMITED = (".csv", ".tsv", ".tab", ".txt", ".dat", ".psv")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls")
PARQUET = (".parquet", ".pq")
STATISTICAL = {
    ".sav": "SPSS",
    ".zsav": "SPSS",
    ".dta": "Stata",
    ".sas7bdat": "SAS",
    ".xpt": "SAS transport",
}
ARCHIVES = (".gz", ".zip")
TABLES = (*DELIMITED, *WORKBOOKS, *PARQUET, *STATISTICAL)

# Text that holds tables in another syntax, by how it starts. Binary formats are named by chardet.
_OTHER_TEXT = {
    "JSON": rb'\s*(\[\s*)*\{\s*"|\s*\[\s*\[',
    "ARFF": rb"(?i)(\s*%[^\n]*\n)*\s*@relation\s",
    "HTML or XML": rb"(?i)\s*<(\?xml|!doctype|html|table|head|meta)\b",
}
_R_DATA = (".rds", ".rda", ".rdata")  # compressed, so their bytes do not say
_ADVICE = "Save it as CSV, .xlsx or Parquet, or as an SPSS, Stata or SAS data file."


def refuse_other_text(source: str, content: bytes) -> None:
    """`content` is in UTF-8."""
    for name, start in _OTHER_TEXT.items():
        if re.match(start, content[:100_000]):
            raise InputError(f"{source}: it is {name}, which cgain does not read. {_ADVICE}")


def binary_file(source: str, media_type: str | None) -> InputError:
    """The error for a file that is no text, which says what it seems to be."""
    suffix = PurePath(source).suffix.lower()
    if suffix in _R_DATA:
        kind = "an R data file"
    elif media_type not in (None, "application/octet-stream"):
        kind = f"a file of the type {media_type}"
    else:
        kind = "a binary file" if suffix in (*DELIMITED, *ARCHIVES, "") else f"a {suffix} file"
    return InputError(
        f"{source}: it is {kind}, not delimited text. {_ADVICE} "
        "If it is one of those, give its name the usual ending."
    )
