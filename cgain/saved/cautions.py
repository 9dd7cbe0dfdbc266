"""What the checks on new patients found, in words: for each row, and for the table."""

import numpy as np

from cgain.schema import Flags
from cgain.tables.patterns import patterns_of
from cgain.tables.wording import counted

Cautions = dict[str, dict[str, Flags]]  # for each caution and column, the rows that it concerns

NOTHING_KNOWN = "Nothing is known of this patient, so the risk is not their own"
NOT_BELIEVED = "Taken for a code or a slip, and read as a gap"
UNKNOWN_VALUE = "A value that the model did not learn, read as a gap"
SHIFTED = "Unlike the training data, and taken as written"
EXTREME = "Far outside the values that were usual in training"
UNUSUAL_GAP = "Missing, though training patients had it"
ORDER = (NOTHING_KNOWN, NOT_BELIEVED, UNKNOWN_VALUE, SHIFTED, EXTREME, UNUSUAL_GAP)
MOST_NAMED = 5


def by_row(findings: Cautions, rows: int) -> list[str]:
    """Each row's sentences. Rows with the same findings share one text, which is made once."""
    texts = np.full(rows, "", object)
    for kind in ORDER:
        if not (columns := findings.get(kind)):
            continue
        names, flags = np.array(list(columns), object), np.column_stack(list(columns.values()))
        concerned = np.flatnonzero(flags.any(axis=1))
        first, pattern = patterns_of(flags[concerned])
        own = [_sentence(kind, list(names[flags[row]])) for row in concerned[first]]
        texts[concerned] += np.array(own, object)[pattern]
    return [text.rstrip() for text in texts]


def notes(findings: Cautions) -> list[str]:
    """A line for each finding that changes what the model sees, or that concerns every row."""
    lines = []
    if empty := findings.get(NOTHING_KNOWN):
        lines.append(f"Nothing is known in {counted(int(empty[''].sum()), 'row')}.")
    for kind in (NOT_BELIEVED, UNKNOWN_VALUE, SHIFTED, EXTREME, UNUSUAL_GAP):
        for name, rows in findings.get(kind, {}).items():
            if kind not in (EXTREME, UNUSUAL_GAP) or rows.mean() > 0.2:
                lines.append(f'"{name}", in {counted(int(rows.sum()), "row")}. {kind}.')
    return lines


def _sentence(kind: str, names: list[str]) -> str:
    listed = ", ".join(names[:MOST_NAMED])
    if len(names) > MOST_NAMED:
        listed += f" and {len(names) - MOST_NAMED} more"
    return f"{kind}: {listed}. " if listed else f"{kind}. "
