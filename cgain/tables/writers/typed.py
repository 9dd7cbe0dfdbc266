"""A type for each column, for the formats that store one. What is not plainly a number is text."""

from collections.abc import Iterable, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from cgain.tables.fills import Fill
from cgain.tables.table import RawColumn, Table, as_text
from cgain.tables.writers.block import Block

# With no leading zero, and no more whole digits than a spreadsheet keeps.
_NUMBER = r"^-?(0|[1-9]\d{0,14})(\.\d+(e[+-]\d{1,2})?|e-\d{1,2})?$"
_GAPS = ("", "NA")


def typed_table(table: Table, blocks: Iterable[Block]) -> pa.Table:
    """The table's rows once for each block, with one type for each column."""
    copies = [[(c, block.replaced.get(c)) for c in block.columns(table)] for block in blocks]
    arrays = [_typed(parts, table.delimiter) for parts in zip(*copies, strict=True)]
    return pa.table(arrays, [column.header for column, _ in copies[0]])


def _typed(parts: Sequence[tuple[RawColumn, Fill | None]], delimiter: str | None) -> pa.Array:
    """One column, from its part in each block."""
    stored = [column.stored for column, fill in parts if fill is None and column.stored is not None]
    if len(stored) == len(parts) and len({part.type for part in stored}) == 1:
        return pa.chunked_array([chunk for part in stored for chunk in part.chunks], stored[0].type)
    texts = [(as_text(column.data).combine_chunks(), fill) for column, fill in parts]
    text = pa.concat_arrays([cells if fill is None else fill.into(cells) for cells, fill in texts])
    text, column = pc.if_else(pc.equal(text, ""), None, text), parts[0][0]
    if column.is_number or pa.types.is_boolean(column.data.type):
        return _cast(text, column.data.type, pa.float64())
    if column.stored_as_number is not None and column.stored_as_number.any():
        delimiter = ","  # a workbook's numbers have decimal points, as in such a file
    elif delimiter is None:  # the source stored text, and meant it
        return text
    if (numbers := _numbers(text, delimiter)) is None:
        return text
    observed = _numbers(texts[0][0], delimiter)
    if observed is not None and _distinct(observed) > _distinct(observed.cast(pa.float64())):
        return text  # codes such as 250.1 and 250.10 must stay apart
    return _cast(numbers, pa.int64(), pa.float64())


def _numbers(text: pa.Array, delimiter: str) -> pa.Array | None:
    """The cells with decimal points and null for gaps, if all are numbers beyond doubt."""
    text = pc.if_else(pc.is_in(text, pa.array(_GAPS, text.type)), None, text)
    if delimiter != ",":
        marked = text.filter(pc.match_substring_regex(text, "[.,]"))
        if pc.all(pc.match_substring_regex(marked, r"^-?[1-9]\d*[.,]\d{3}$")).as_py():
            return None  # these may be thousands
        if not pc.any(pc.match_substring(marked, ".")).as_py():
            text = pc.replace_substring(text, ",", ".")
    return text if pc.all(pc.match_substring_regex(text, _NUMBER)).as_py() else None


def _distinct(cells: pa.Array) -> int:
    return pc.count_distinct(cells).as_py()


def _cast(text: pa.Array, *kinds: pa.DataType) -> pa.Array:
    """In the first of these types that holds every cell; else as it is."""
    for kind in kinds:
        try:
            return text.cast(kind)
        except pa.ArrowInvalid:
            continue
    return text
